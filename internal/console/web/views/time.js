import { h, svg, update } from "../dom.js";
import { duration } from "../format.js";
import { card, link, table } from "../parts.js";
import { ENGINE, noSamples, total, usesProcessor } from "../stacks.js";

/** @import {Page} from "../page.js" */
/** @import {Stack} from "../types.js" */
/** @typedef {{node: string, href: string, operation: string, time: number}} Cost */

const OPERATIONS = ["Listeners", "Stream queries", "Start-up", "Matching, timers and collection", "Reading and writing", "Blocked on a queue"];
const [LISTENERS, QUERIES, STARTUP, MATCHING, TRANSFER, BLOCKED] = OPERATIONS;

/** @param {Stack} stack */
function operationOf({ state, monitor, frames }) {
	if (state === "blocked") return BLOCKED;
	if (!monitor) return MATCHING;
	if (frames?.at(-1)?.name.endsWith("::startupAction::")) return STARTUP;
	return frames?.some(({ name }) => name.includes("::stream::")) ? QUERIES : LISTENERS;
}

/** @param {Cost[]} costs of one node @param {number} most the time of a full bar */
function bar(costs, most) {
	let start = 0;
	const parts = OPERATIONS.map((operation, i) => ({ i, operation, time: total(costs.filter((cost) => cost.operation === operation)) }))
		.filter(({ time }) => time > 0).map((part) => ({ ...part, label: `${part.operation}: ${duration(part.time)}` }));
	return svg("svg", { class: "bar", role: "img", "aria-label": parts.map(({ label }) => label).join(", ") }, ...parts.map(({ i, time, label }) => {
		const x = `${100 * start / most}%`;
		start += time;
		return svg("rect", { class: `series-${i}`, x, width: `${100 * time / most}%`, height: "100%" }, svg("title", {}, label));
	}));
}

/** Time by node and operation, as stacked bars. @param {Page} page */
export async function time(page) {
	const { subject } = page;
	await page.keep(2000, async () => {
		const [profile, graph] = await Promise.all([subject.profile(), subject.graph()]);
		/** @type {Cost[]} */
		const costs = [
			...profile.stacks.filter((stack) => usesProcessor(stack) || stack.state === "blocked").map((stack) => ({
				node: stack.monitor ?? ENGINE, href: subject.href("profile", { monitor: stack.monitor ?? "" }), operation: operationOf(stack), time: stack.time,
			})),
			...(graph.nodes ?? []).filter(({ kind, cpu }) => cpu > 0 && (kind === "source" || kind === "sink")).map((node) => ({
				node: node.name, href: subject.href("graph", { node: node.id }), operation: TRANSFER, time: node.cpu,
			})),
		];
		const nodes = [...Map.groupBy(costs, ({ href }) => href).values()].sort((a, b) => total(b) - total(a));
		const used = new Set(costs.map(({ operation }) => operation));
		update(page.root, nodes.length === 0 ? noSamples(subject) : card("Time by node and operation",
			h("p", { class: "key" }, ...OPERATIONS.map((operation, i) => used.has(operation) && h("span", { class: `series-${i}` }, operation))),
			table(nodes, [
				["Node", ([{ node, href }]) => link(href, node)],
				["Time", (row) => duration(total(row)), "number"],
				["Operations", (row) => bar(row, total(nodes[0])), "wide"],
			])));
	});
}
