// Turns readings of the graph into what is drawn: rates, heat, and the part of a large graph that is worth showing.

/** @import {Edge, Graph, GraphNode} from "../types.js" */
/** @typedef {GraphNode & {flow: number, share: number, hot: boolean}} Box */
/** @typedef {{from: string, to: string, events: string[], queue: boolean, flow: number}} Arrow */
/** @typedef {{boxes: Box[], arrows: Arrow[]}} Model */

// A node is hot if it has this share of the processor time, and enough of it for the samples to mean something.
const HOT_SHARE = 0.25, HOT_NANOSECONDS = 50e6;
// Layout takes time out of proportion to the arrows.
const MAX_ARROWS = 600;

/** A channel that nobody receives has no count of its own. @param {GraphNode} node @param {Graph | undefined} graph */
function eventsOf(node, graph) {
	if (node.kind === "source") return node.eventsOut;
	return node.eventsIn || (node.kind === "sink" ? sent(graph?.edges?.filter(({ to }) => to === node.id)) : 0);
}

/** @param {Graph | undefined} graph */
const edgesByEnds = (graph) => Map.groupBy(graph?.edges ?? [], (edge) => JSON.stringify([edge.from, edge.to]));

/** @param {Edge[]} edges */
const sent = (edges = []) => edges.reduce((sum, edge) => sum + edge.sent, 0);

/**
 * A flow is events a second since the earlier reading, or without one the total. Shares are of the time used since
 * then, or since the start if that is too little to judge by. The busiest nodes come first.
 * @param {Graph} now @param {Graph} [before] @returns {Model}
 */
export function measure(now, before) {
	const seconds = before ? (now.uptime - before.uptime) / 1e9 : 1;
	const nodes = now.nodes ?? [];
	const nodesBefore = new Map(before?.nodes?.map((node) => [node.id, node]));
	const edgesBefore = edgesByEnds(before);
	/** @param {number} count @param {number} earlier */
	const flow = (count, earlier) => (seconds > 0 ? Math.max(count - earlier, 0) / seconds : 0);
	/** @param {number[]} list */
	const sum = (list) => list.reduce((a, b) => a + b, 0);

	const recent = nodes.map((node) => Math.max(node.cpu - (nodesBefore.get(node.id)?.cpu ?? 0), 0));
	const lately = sum(recent) >= HOT_NANOSECONDS;
	const times = lately ? recent : nodes.map((node) => node.cpu);
	const all = sum(times) + Math.max(now.engineCpu - (lately ? before?.engineCpu ?? 0 : 0), 0);
	const boxes = nodes.map((node, i) => {
		const share = all >= HOT_NANOSECONDS ? times[i] / all : 0, earlier = nodesBefore.get(node.id);
		return { ...node, flow: flow(eventsOf(node, now), earlier ? eventsOf(earlier, before) : 0), share, hot: share >= HOT_SHARE && times[i] >= HOT_NANOSECONDS };
	});
	const arrows = [...edgesByEnds(now)].map(([ends, edges]) => ({
		from: edges[0].from, to: edges[0].to, events: [...new Set(edges.map((edge) => edge.event))],
		queue: edges.some((edge) => edge.queue), flow: flow(sent(edges), sent(edgesBefore.get(ends))),
	}));
	return { boxes: boxes.sort((a, b) => b.share - a.share || b.flow - a.flow), arrows };
}

/**
 * Returns the wanted nodes and, as far as there is room, their neighbours.
 * @param {Model} model @param {Set<string>} wanted @param {number} room @returns {Model & {arrowsLeftOut: number}}
 */
export function around({ boxes, arrows }, wanted, room) {
	const near = new Set(arrows.flatMap(({ from, to }) => (wanted.has(from) || wanted.has(to) ? [from, to] : [])));
	const shown = [...boxes.filter(({ id }) => wanted.has(id)), ...boxes.filter(({ id }) => near.has(id) && !wanted.has(id))].slice(0, room);
	const ids = new Set(shown.map(({ id }) => id));
	const between = arrows.filter(({ from, to }) => ids.has(from) && ids.has(to));
	return { boxes: shown, arrows: between.slice(0, MAX_ARROWS), arrowsLeftOut: Math.max(between.length - MAX_ARROWS, 0) };
}
