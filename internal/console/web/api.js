// Requests to the server. The session is a cookie and a key: other ports can see the cookie, but not this storage.

const KEY = "weir-console-key";

/** A reply whose status is not 200. The status is 0 if there was no reply. */
export class RequestError extends Error {
	/** @param {number} status @param {string} message */
	constructor(status, message) {
		super(message);
		this.status = status;
	}
}

/** @param {unknown} error @param {number} status */
export const hasStatus = (error, status) => error instanceof RequestError && error.status === status;

export const sessionKey = () => localStorage.getItem(KEY) ?? "";

/** @param {string} path @param {RequestInit} options */
async function request(path, options) {
	const reply = await fetch(path, options).catch((error) => {
		throw options.signal?.aborted ? error : new RequestError(0, "the server does not answer");
	});
	if (!reply.ok) {
		const body = await reply.json().catch(() => ({ error: reply.statusText }));
		throw new RequestError(reply.status, body.error);
	}
	return reply;
}

/** @param {string} path @param {AbortSignal} signal */
export const get = (path, signal) => request(path, { signal, headers: { "Weir-Console": sessionKey() } });

/** @param {string} secret the link's code, or the token */
export async function signIn(secret) {
	const reply = await request("/console/session", { method: "POST", headers: { Authorization: `Bearer ${secret}` } });
	localStorage.setItem(KEY, (await reply.json()).key);
}
