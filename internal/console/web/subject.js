// What a page is about: the live correlator or one run. Both have a graph, a profile and sources.

import { get, hasStatus, RequestError } from "./api.js";

/** @import {Graph, Profile, Run} from "./types.js" */

export class Subject {
	/** @param {AbortSignal} signal @param {Run} [run] missing for the live correlator */
	constructor(signal, run) {
		this.signal = signal;
		this.run = run;
		this.path = run ? `runs/${run.id}` : "live";
		/** Whether its figures can still change. */
		this.changing = !run || run.outcome === "running";
	}

	/** @param {string} view @param {Record<string, string | number | undefined>} params */
	href(view, params = {}) {
		const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])));
		return `#/${this.path}/${view}${query.size ? `?${query}` : ""}`;
	}

	/** @param {string} path */
	async json(path) {
		return (await get(path, this.signal)).json();
	}

	/** @param {string} name @returns {Promise<string>} empty if the run has no such part */
	async part(name) {
		try {
			return await (await get(`/v1/history/${this.run?.id}/${encodeURIComponent(name)}`, this.signal)).text();
		} catch (error) {
			if (hasStatus(error, 404)) return "";
			throw error;
		}
	}

	/** @param {string} name a part with a JSON value on each line */
	async lines(name) {
		return (await this.part(name)).split("\n").filter(Boolean).map((line) => JSON.parse(line));
	}

	/** @returns {Promise<Graph>} */
	async graph() {
		return this.run ? JSON.parse((await this.part("graph.json")) || '{"uptime": 0}') : this.json("/v1/graph");
	}

	/** @returns {Promise<Profile>} */
	async profile() {
		return this.run ? JSON.parse((await this.part("profile.json")) || '{"elapsed": 0, "stacks": []}') : this.json("/console/stacks");
	}

	/** @param {string} file */
	async source(file) {
		if (!this.run) return (await get(`/v1/source?${new URLSearchParams({ file })}`, this.signal)).text();
		const source = this.run.sources?.findLast(({ name }) => name === file);
		const text = source && (await this.part(source.part));
		if (!text) throw new RequestError(404, `this run has not kept the text of ${file}`);
		return text;
	}
}
