import { h, svg, update } from "../dom.js";
import { count, plural } from "../format.js";
import { Camera, ZOOM_STEP } from "../graph/camera.js";
import { Drawing } from "../graph/drawing.js";
import { around, measure } from "../graph/model.js";
import { details, overview } from "../graph/panel.js";
import { button, empty, loading, toolbar } from "../parts.js";

/** @import {Model} from "../graph/model.js" */
/** @import {Page} from "../page.js" */
/** @import {Graph, Profile} from "../types.js" */

// Rates are over this many readings.
const WINDOW = 5;
// A graph with more than ROOM nodes starts with the BUSIEST and their neighbours.
const ROOM = 12, BUSIEST = 6;

/** Who sends what to whom. @param {Page} page */
export async function graph(page) {
	const { subject } = page;
	/** @type {Graph[]} */
	const readings = [];
	/** @type {Model} */
	let model = { boxes: [], arrows: [] };
	/** @type {Profile | undefined} */
	let profile;
	/** @type {Set<string>} */
	let busiest = new Set();

	const drawing = new Drawing(subject.run ? "" : "/s");
	const frame = svg("svg", { tabindex: 0, role: "group", "aria-label": "Graph. Arrow keys pan, plus and minus zoom, and 0 fits." }, drawing.element);
	const camera = new Camera(frame, drawing);
	const panel = h("aside", { "aria-label": "Details" }), summary = h("span", { class: "note" }), cover = h("div", { class: "cover" }, loading());
	const all = button("Show all", () => change("all", page.param("all") ? "" : "1"));

	/** The choice stands until a node outside it gets hot, so that the picture does not jump about. */
	function chosen() {
		const ids = (/** @type {Model["boxes"]} */ boxes) => new Set(boxes.map(({ id }) => id));
		if (page.param("filter")) {
			const carrying = new Set(model.arrows.filter(({ events }) => page.matches(...events)).flatMap(({ from, to }) => [from, to]));
			return ids(model.boxes.filter(({ id, name }) => page.matches(name) || carrying.has(id)));
		}
		if (page.param("all") || model.boxes.length <= ROOM) return ids(model.boxes);
		const kept = model.boxes.filter(({ id }) => busiest.has(id));
		if (kept.length < BUSIEST || model.boxes.some(({ id, hot }) => hot && !busiest.has(id))) busiest = ids(model.boxes.slice(0, BUSIEST));
		return ids(model.boxes.filter(({ id }) => busiest.has(id) || id === page.param("node")));
	}

	function draw() {
		const selected = model.boxes.find(({ id }) => id === page.param("node"));
		const shown = around(model, chosen(), page.param("all") ? Infinity : ROOM);
		const hidden = shown.arrowsLeftOut + (readings.at(-1)?.edgesLeftOut ?? 0);
		if (drawing.draw(shown, selected?.id, frame.getBoundingClientRect()) && !camera.steered) camera.start();
		update(summary, shown.boxes.length < model.boxes.length && `${count(shown.boxes.length)} of `, plural(model.boxes.length, "node"),
			hidden > 0 && `, with ${plural(hidden, "edge")} left out`);
		update(all, page.param("all") ? "Show the busiest" : "Show all");
		all.hidden = model.boxes.length <= ROOM;
		update(cover, !shown.boxes.length && (model.boxes.length
			? empty("No node matches", "The filter looks at the names of nodes and event types.")
			: empty("No monitors", subject.run ? "This run has recorded no graph." : "Load some with weir inject.")));
		update(panel, ...(selected ? details(subject, selected, profile) : overview(subject, model.boxes)));
	}

	/** @param {string} name @param {string} value */
	function change(name, value) {
		page.remember(name, value);
		camera.steered = false;
		draw();
	}

	/** @param {EventTarget | null} target */
	function select(target) {
		const id = target instanceof Element && target.closest(".node")?.getAttribute("data-id");
		if (!id) return;
		page.remember("node", id);
		draw();
	}

	frame.addEventListener("click", ({ target }) => select(target));
	frame.addEventListener("keydown", ({ key, target }) => {
		if (key === "Enter" || key === " ") select(target);
		if (key === "Escape") change("node", "");
	});
	const filter = page.filter("Filter by node or event type", () => change("filter", filter.value));
	page.root.replaceChildren(
		h("div", { class: "canvas" },
			toolbar(filter, summary, all, h("span", { class: "gap" }),
				button("−", () => camera.zoom(1 / ZOOM_STEP), "Zoom out"), button("+", () => camera.zoom(ZOOM_STEP), "Zoom in"), button("Fit", () => camera.fit())),
			frame, cover,
			h("p", { class: "key" }, h("span", { class: "solid" }, "Within a context"), h("span", { class: "dashed" }, "Through a queue"))),
		panel);

	await page.keep(1000, async () => {
		const now = await subject.graph();
		if (!profile || page.param("node")) profile = await subject.profile();
		if (readings.push(now) > WINDOW) readings.shift();
		model = measure(now, subject.run ? undefined : readings[0]);
		draw();
	});
}
