import { h, update } from "../dom.js";
import { plural } from "../format.js";
import { card, empty, loading, menu, note, table, toolbar } from "../parts.js";

/** @import {Page} from "../page.js" */
/** @import {Table} from "../types.js" */

const NUMBERS = ["integer", "float", "decimal"];

/** The tables that the application publishes. @param {Page} page */
export async function dataViews(page) {
	const { subject } = page;
	/** @type {Table | undefined} */
	let view;
	const names = h("nav", { class: "switch", "aria-label": "DataViews" }), body = h("div", {}, loading());
	const tools = toolbar(page.filter("Filter the rows", draw), names);

	function draw() {
		tools.hidden = !view;
		if (!view) return update(body, empty("No DataViews", "Tables appear here when the application defines a DataView or exposes a MemoryStore table."));
		const { types } = view, rows = view.rows.filter((row) => page.matches(...row));
		update(body, card(view.displayName || view.name, note(view.description && `${view.description} · `, plural(rows.length, "row")),
			table(rows, view.fields.map((field, i) => [field, (row) => row[i], NUMBERS.includes(types[i]) ? "number" : undefined]))));
	}

	page.root.replaceChildren(tools, body);
	await page.keep(2000, async () => {
		/** @type {string[]} */
		const all = await subject.json("/v1/dataviews");
		const chosen = all.find((name) => name === page.param("name")) ?? all[0];
		update(names, ...menu(all.map((name) => ({ text: name, href: subject.href("dataviews", { name }), current: name === chosen }))));
		view = chosen === undefined ? undefined : await subject.json(`/v1/dataviews/${encodeURIComponent(chosen)}`);
		draw();
	});
}
