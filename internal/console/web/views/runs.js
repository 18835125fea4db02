import { h, update } from "../dom.js";
import { baseName, count, moment, runLength } from "../format.js";
import { badge, empty, link, loading, table, toolbar } from "../parts.js";

/** @import {Page} from "../page.js" */
/** @import {Run} from "../types.js" */

/** @param {Run} run */
const filesOf = (run) => (run.sources ?? []).map(({ name }) => baseName(name));

/** @param {Run[]} list */
export const runTable = (list) => table(list, [
	["Run", (run) => link(`#/runs/${run.id}`, run.id)],
	["Outcome", (run) => badge(run.outcome)],
	["Name", (run) => run.name],
	["Kind", (run) => run.parent?.relation ?? run.command],
	["Sources", (run) => filesOf(run).slice(0, 3).join(", ") + (filesOf(run).length > 3 ? ` and ${filesOf(run).length - 3} more` : ""), "wide"],
	["Started", (run) => moment(run.start)],
	["Took", runLength, "number"],
	["Events in", (run) => count(run.latest.rx), "number"],
]);

/** The runs in the history, newest first. @param {Page} page */
export async function runs(page) {
	/** @type {Run[]} */
	let all = [];
	const body = h("div", {}, loading());

	function draw() {
		const shown = all.filter((run) => page.matches(run.id, run.name, run.outcome, run.parent?.relation, ...filesOf(run)));
		if (shown.length) update(body, h("div", { class: "card" }, runTable(shown)));
		else if (all.length) update(body, empty("No run matches", "The filter looks at ids, names, outcomes and source files."));
		else update(body, empty("No runs yet", "Record one with weir run --history LOCATION."));
	}

	page.root.replaceChildren(toolbar(page.filter("Filter the runs", draw)), body);
	await page.keep(5000, async () => {
		all = await page.subject.json("/v1/history");
		draw();
	});
}
