import { get, RequestError } from "../api.js";
import { h, update } from "../dom.js";
import { clock, plural } from "../format.js";
import { button, code, empty, note, table, toolbar } from "../parts.js";

/** @import {Page} from "../page.js" */
/** @typedef {{events: {channel: string, text: string}[], skipped: number}} Batch */

const KEPT = 200, INPUT = "com.apama.input";

/** Calls take with each line of a reply, until the connection ends. @param {Response} reply @param {(line: string) => void} take */
async function readLines(reply, take) {
	const reader = reply.body?.pipeThrough(new TextDecoderStream()).getReader();
	for (let rest = ""; ;) {
		const chunk = await reader?.read().catch(() => undefined);
		if (!chunk || chunk.done) return;
		const lines = (rest + chunk.value).split("\n");
		rest = lines.pop() ?? "";
		lines.filter(Boolean).forEach(take);
	}
}

/** The latest events on a channel. @param {Page} page */
export async function tail(page) {
	const { subject } = page, channel = page.param("channel");
	/** @type {{at: number, channel: string, text: string}[]} */
	let events = [];
	let paused = false, skipped = 0;
	const input = h("input", { list: "channels", placeholder: "All channels", "aria-label": "Channel", value: channel });
	const channels = h("datalist", { id: "channels" }), body = h("div"), counts = note();
	const pause = button("Pause", () => {
		paused = !paused;
		update(pause, paused ? "Resume" : "Pause");
		draw();
	});
	const form = h("form", {}, toolbar(input, channels, h("button", {}, "Follow"), pause, counts));
	form.addEventListener("submit", (event) => {
		event.preventDefault();
		location.hash = subject.href("tail", { channel: input.value || undefined });
	});

	function draw() {
		if (paused) return;
		update(counts, "Newest first.", skipped > 0 && ` ${plural(skipped, "event")} skipped, so as not to slow the correlator.`);
		update(body, events.length === 0
			? empty("Waiting for events", `Nothing has been sent to ${channel ?? "any channel"} since this view opened. The channel ${INPUT} shows the input.`)
			: h("div", { class: "card" }, table(events, [["Seen", ({ at }) => clock(at)], ["Channel", (event) => event.channel], ["Event", ({ text }) => code(text), "wide"]])));
	}

	page.root.replaceChildren(form, body);
	await page.keep(2000, async () => {
		const named = (await subject.graph()).edges?.flatMap((edge) => edge.channel || []) ?? [];
		update(channels, ...[...new Set([INPUT, ...named])].map((value) => h("option", { value })));
		const reply = await get(`/console/tail?${new URLSearchParams(channel ? { channel } : {})}`, page.signal);
		page.shell.connected(true);
		draw();
		await readLines(reply, (line) => {
			/** @type {Batch} */
			const batch = JSON.parse(line);
			events = [...batch.events.map((event) => ({ ...event, at: Date.now() })).reverse(), ...events].slice(0, KEPT);
			skipped += batch.skipped;
			draw();
		});
		page.signal.throwIfAborted();
		throw new RequestError(0, "the server has ended the tail");
	});
}
