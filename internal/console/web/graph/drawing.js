// Lays the graph out with dagre, and draws it in SVG.

import { svg, update } from "../dom.js";
import { baseName, compact, percent, unqualified } from "../format.js";
import { Graph, layout } from "../third_party/dagre/dagre.esm.js";

/** @import {Arrow, Box, Model} from "./model.js" */
/** @typedef {{x: number, y: number}} Point */

const WIDTH = 200, HEIGHT = 68, NAME_LENGTH = 22, LABEL_LENGTH = 24;
const MAX_LABELS = 40;

/** Keeps the end of a name, which tells most. @param {string} text @param {number} length */
const shorten = (text, length) => (text.length > length ? `…${text.slice(1 - length)}` : text);

/** @param {Box} box */
const shortName = ({ name, kind }) => (name.length <= NAME_LENGTH ? name : kind === "monitor" ? unqualified(name) : baseName(name));

/** @param {Arrow} arrow */
const labelOf = ({ events }) => (events.length > 1 ? `${events.length} types` : shorten(unqualified(events[0]), LABEL_LENGTH));

/** @param {Point[]} points */
function curve([first, ...rest]) {
	const bends = rest.slice(0, -1).map((p, i) => {
		const next = rest[i + 1], end = i === rest.length - 2 ? next : { x: (p.x + next.x) / 2, y: (p.y + next.y) / 2 };
		return `Q${p.x},${p.y} ${end.x},${end.y}`;
	});
	return `M${first.x},${first.y}${bends.join("") || `L${rest[0].x},${rest[0].y}`}`;
}

/** @param {Model} model @param {string} rankdir */
function place({ boxes, arrows }, rankdir) {
	const placed = new Graph().setGraph({ rankdir, nodesep: 20, ranksep: arrows.length > MAX_LABELS ? 160 : 56 });
	boxes.forEach(({ id }) => placed.setNode(id, { width: WIDTH, height: HEIGHT }));
	for (const arrow of arrows) {
		placed.setEdge(arrow.from, arrow.to, arrows.length > MAX_LABELS ? {} : { width: 7 * labelOf(arrow).length + 8, height: 30, labelpos: "c" });
	}
	layout(placed);
	return placed;
}

export class Drawing {
	#shape = "";
	#placed = new Graph().setGraph({});
	#marks = svg("g");
	/** Where the selected node is, or else the busiest. */
	focus = { x: 0, y: 0 };
	element = svg("g", {},
		svg("marker", { id: "head", viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse", orient: "auto" },
			svg("path", { d: "M0,0L10,5L0,10z" })),
		this.#marks);

	/** @param {string} unit follows each flow */
	constructor(unit) {
		this.unit = unit;
	}

	get size() {
		const { width = 0, height = 0 } = this.#placed.graph();
		return { width: Math.max(width, WIDTH), height: Math.max(height, HEIGHT) };
	}

	/** Reports whether the layout has changed. @param {Model} model @param {string | undefined} selected @param {DOMRect} room */
	draw({ boxes: busiestFirst, arrows }, selected, room) {
		const boxes = busiestFirst.toSorted((a, b) => a.id.localeCompare(b.id)); // so that nothing moves as the load does
		const shape = JSON.stringify([boxes.map(({ id }) => id), arrows.map(({ from, to }) => [from, to])]);
		const moved = shape !== this.#shape;
		if (moved) {
			const [across, down] = ["LR", "TB"].map((direction) => place({ boxes, arrows }, direction));
			/** @param {typeof across} placed */
			const scale = (placed) => Math.min(room.width / placed.graph().width, room.height / placed.graph().height);
			this.#placed = scale(across) >= Math.min(scale(down), 1.1) ? across : down;
			this.#shape = shape;
		}
		if (boxes.length) this.focus = this.#placed.node((boxes.find(({ id }) => id === selected) ?? busiestFirst[0]).id);
		update(this.#marks, ...arrows.map((arrow) => this.#arrow(arrow, selected)), ...boxes.map((box) => this.#box(box, box.id === selected)));
		return moved;
	}

	/** @param {Arrow} arrow @param {string | undefined} selected */
	#arrow(arrow, selected) {
		const { points, x, y, width } = this.#placed.edge(arrow.from, arrow.to);
		const kinds = ["edge", arrow.queue && "queued", [arrow.from, arrow.to].includes(selected ?? "") && "near"];
		return svg("g", { class: kinds.filter(Boolean).join(" ") },
			svg("title", {}, arrow.events.join(", ")),
			svg("path", { d: curve(points), "marker-end": "url(#head)", "stroke-width": (1 + Math.log10(1 + arrow.flow) / 3).toFixed(1) }),
			width > 0 && svg("g", { transform: `translate(${x},${y})` },
				svg("rect", { x: -width / 2, y: -16, width, height: 32, rx: 4 }),
				svg("text", { y: -3 }, labelOf(arrow)),
				svg("text", { y: 11, class: "figure" }, compact(arrow.flow) + this.unit)));
	}

	/** @param {Box} box @param {boolean} selected */
	#box(box, selected) {
		const { x, y } = this.#placed.node(box.id);
		const flow = `${compact(box.flow)} events${this.unit}`, cpu = box.share > 0 ? `${percent(box.share)} CPU` : "";
		const state = box.state === "blocked" ? box.state : box.hot && "hot";
		return svg("g", {
			class: `node ${box.kind} ${state || ""}`, transform: `translate(${x - WIDTH / 2},${y - HEIGHT / 2})`, "data-id": box.id,
			tabindex: 0, role: "button", "aria-pressed": String(selected), "aria-label": [box.kind, box.name, state, flow, cpu].filter(Boolean).join(", "),
		},
		svg("title", {}, box.name),
		svg("rect", { width: WIDTH, height: HEIGHT, rx: 8 }),
		svg("text", { x: 12, y: 18, class: "kind" }, shorten(box.detail ?? box.kind, NAME_LENGTH)),
		svg("text", { x: WIDTH - 12, y: 18, class: "kind state end" }, state),
		svg("text", { x: 12, y: 37, class: "name" }, shorten(shortName(box), NAME_LENGTH)),
		svg("text", { x: 12, y: 56, class: "figure" }, flow),
		svg("text", { x: WIDTH - 12, y: 56, class: "figure end" }, cpu));
	}
}
