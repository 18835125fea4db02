import { h, update } from "../dom.js";
import { count, decimal, plural } from "../format.js";
import { card, code, empty, link, loading, note, table } from "../parts.js";

/** @import {Page} from "../page.js" */
/** @import {DataSet, Extreme, Field} from "../types.js" */

/** @param {Extreme | undefined} extreme */
const withEvent = (extreme) => extreme && h("details", {}, h("summary", {}, code(extreme.value)), code(extreme.event));

/** @param {Field[]} fields */
const fieldTable = (fields) => table(fields, [
	["Field", (field) => h("span", {}, field.name, " ", h("small", {}, field.type))],
	["Missing", (field) => count(field.missing), "number"],
	["Distinct", ({ distinct }) => distinct && `≈ ${count(distinct.count)}`, "number"],
	["Minimum", (field) => withEvent(field.min)],
	["Maximum", (field) => withEvent(field.max)],
	["1% · 25% · 50% · 75% · 99%", ({ quantiles: q }) => q && [q.p01, q.p25, q.p50, q.p75, q.p99].map(decimal).join(" · ")],
	["Length", ({ lengths }) => lengths && `${count(lengths.min)} to ${count(lengths.max)}, mean ${lengths.mean.toFixed(1)}`],
]);

/** @param {string} title @param {string[] | undefined} events */
const samples = (title, events) => events && card(title, h("ol", { class: "samples" }, ...events.map((text) => h("li", {}, code(text)))));

/** A run's data profile: sampled events and figures for each field, by node and type. @param {Page} page */
export async function data(page) {
	const { subject } = page;
	if (!subject.run?.dataProfile) {
		return update(page.root, empty("This run has no data profile", "Add --data-profile to record samples and statistics of the events. They can hold private data."));
	}
	/** @type {DataSet[]} */
	let sets = [];
	const list = h("nav", { class: "list", "aria-label": "Event types" }), body = h("div", { class: "view" }, loading());

	function draw() {
		const shown = sets.filter(({ node, type }) => page.matches(node, type));
		const chosen = shown.find(({ node, type }) => node === page.param("node") && type === page.param("type")) ?? shown[0];
		update(list, ...[...Map.groupBy(shown, ({ node }) => node)].flatMap(([node, types]) => [
			h("h3", {}, node.replace(":", " ")),
			...types.map((set) => h("a", { href: subject.href("data", { filter: page.param("filter"), node, type: set.type }), "aria-current": set === chosen && "page" },
				h("span", {}, set.type), h("small", {}, count(set.count)))),
		]));
		if (!chosen) return update(body, empty("No events", sets.length ? "The filter looks at nodes and event types." : "None were read or sent."));
		update(body,
			card(chosen.type, note(`${plural(chosen.count, "event")} from `, link(subject.href("graph", { node: chosen.node }), chosen.node.replace(":", " "))),
				chosen.fields && fieldTable(chosen.fields)),
			h("div", { class: "columns" }, samples("First events", chosen.first), samples("Last events", chosen.last), samples("Random events", chosen.random)));
	}

	page.root.replaceChildren(h("div", {}, page.filter("Filter by node or type", draw), list), body);
	await page.keep(2000, async () => {
		sets = JSON.parse((await subject.part("data.json")) || "{}").sets ?? [];
		draw();
	});
}
