import { h, update } from "../dom.js";
import { moment, plural } from "../format.js";
import { badge, code, empty, link, loading, MAX_ROWS, note, table, toolbar } from "../parts.js";

/** @import {Page} from "../page.js" */
/** @import {LogLine} from "../types.js" */

/** A run's log. @param {Page} page */
export async function log(page) {
	const { subject } = page;
	/** @type {LogLine[]} */
	let lines = [];
	const body = h("div", {}, loading()), counts = note();

	function draw() {
		const matching = lines.filter((line) => page.matches(line.level, line.monitor, line.text)), shown = matching.slice(-MAX_ROWS);
		const dropped = subject.run?.logLinesLeftOut;
		update(counts, shown.length < matching.length && `The last ${MAX_ROWS} of `, plural(matching.length, "line"),
			!!dropped && `; the history left out ${plural(dropped, "other")}`);
		update(body, shown.length === 0
			? empty("No lines", lines.length ? "The filter looks at levels, monitors and messages." : "This run logged nothing.")
			: h("div", { class: "card" }, table(shown, [
				["Time", (line) => moment(line.at)],
				["Level", (line) => badge(line.level)],
				["Monitor", ({ monitor, instance }) => monitor && link(subject.href("graph", { node: `monitor:${monitor}` }), `${monitor} [${instance ?? 0}]`)],
				["Message", (line) => code(line.text), "wide"],
			])));
	}

	page.root.replaceChildren(toolbar(page.filter("Filter the log", draw), counts), body);
	await page.keep(2000, async () => {
		lines = await subject.lines("log.jsonl");
		draw();
	});
}
