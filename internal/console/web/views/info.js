import { h, update } from "../dom.js";
import { count, moment, runLength } from "../format.js";
import { badge, card, code, facts, link, note, table } from "../parts.js";
import { runTable } from "./runs.js";

/** @import {Page} from "../page.js" */
/** @import {Run} from "../types.js" */

/** What ran, how it went, and the runs that follow from it. @param {Page} page */
export async function info(page) {
	const { subject } = page;
	await page.keep(2000, async () => {
		/** @type {Run[]} */
		const all = await subject.json("/v1/history");
		const run = all.find(({ id }) => id === subject.run?.id);
		if (!run) throw new Error("this run has been deleted");
		const children = all.filter(({ parent }) => parent?.id === run.id);
		update(page.root,
			facts([
				["Outcome", badge(run.outcome)], ["Took", runLength(run)], ["Received", count(run.latest.rx)], ["Routed", count(run.latest.rt)],
				["Delivered", count(run.latest.tx)], ["Uncaught exceptions", count(run.latest.uncaught)],
			], "tiles card"),
			run.error && h("section", { class: "card finding" }, h("h2", {}, "Error"), code(run.error)),
			children.length > 0 && card("Child runs", runTable(children)),
			h("div", { class: "columns" },
				card("Run", facts([
					["Name", run.name], ["Command line", code(run.arguments?.join(" ") ?? run.command)],
					["Parent", run.parent && link(`#/runs/${run.parent.id}`, `${run.parent.relation} of ${run.parent.id}`)],
					["Started", moment(run.start)], ["Ended", run.end && moment(run.end)], ["Process", `${run.pid} on ${run.host}`], ["Version", run.weir],
				])),
				card("Parameters", facts(Object.entries(run.parameters ?? {})))),
			card("Sources", run.sources?.length ? table(run.sources, [
				["File", ({ name }) => link(subject.href("source", { file: name }), name), "wide"], ["SHA-256", ({ sha256 }) => code(sha256)],
			]) : note("Nothing was loaded.")));
	});
}
