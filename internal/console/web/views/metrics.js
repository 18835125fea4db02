import { charts } from "../charts.js";
import { empty } from "../parts.js";

/** @import {Page} from "../page.js" */
/** @import {Metric} from "../types.js" */

/** A run's counts over time. @param {Page} page */
export async function metrics(page) {
	const plots = charts("Heap", page.signal);
	await page.keep(2000, async () => {
		/** @type {Metric[]} */
		const rows = await page.subject.lines("metrics.jsonl");
		if (rows.length < 2) {
			page.root.replaceChildren(empty("Too short to chart", "A chart needs two readings. The totals are under Info."));
			return;
		}
		if (!plots.element.isConnected) page.root.replaceChildren(plots.element);
		plots.show(rows.map((row) => ({ ...row, seconds: Date.parse(row.at) / 1000, memory: row.heapBytes })));
	});
}
