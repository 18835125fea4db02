// The panel beside the graph: the busiest nodes, or one node opened into its lines, flows, contexts and instances.

import { h } from "../dom.js";
import { bytes, count, duration, plural, unqualified } from "../format.js";
import { badge, facts, link, meter, note, table } from "../parts.js";
import { busyStacks, lineTable, sourceLink } from "../stacks.js";

/** @import {Subject} from "../subject.js" */
/** @import {Context, Flow, Profile} from "../types.js" */
/** @import {Box} from "./model.js" */

const BUSIEST = 12, HOT_LINES = 4;

/** @param {Subject} subject @param {Box[]} boxes */
export const overview = (subject, boxes) => [
	h("h2", {}, "Busiest nodes"),
	note("Choose a node to see its lines, contexts and instances."),
	table(boxes.slice(0, BUSIEST), [
		["Node", (box) => link(subject.href("graph", { node: box.id }), box.name), "wide"],
		["Share of CPU", (box) => meter(box.share), "number"],
	]),
];

/** @param {Subject} subject @param {string} title @param {Flow[]} flows */
const flowTable = (subject, title, flows = []) => flows.length > 0 && h("section", {}, h("h3", {}, title), table(flows, [
	["Event", (flow) => `${flow.verb} ${flow.events?.map(unqualified).join(", ") ?? ""}${flow.channel ? ` to ${flow.channel}` : ""}`, "wide"],
	["Line", (flow) => sourceLink(subject, flow)],
	["Count", (flow) => count(flow.count), "number"],
]));

/** @param {Subject} subject @param {Box} box @param {Context} context */
const contextDetails = (subject, box, context) => h("details", {},
	h("summary", {}, h("span", {}, context.id ? `${context.name} (${context.id})` : "Ended contexts"),
		h("small", {}, plural(context.eventsIn, "event")), meter(box.eventsIn ? context.eventsIn / box.eventsIn : 0)),
	facts([
		["State", badge(context.state)], ["Queue", count(context.queue)],
		["CPU", box.kind === "monitor" && context.id ? link(subject.href("profile", { context: context.id, monitor: box.name }), duration(context.cpu)) : duration(context.cpu)],
	], "tiles"),
	context.members && table(context.members, [
		["Instance", (member) => String(member.id)],
		["Channels", (member) => member.channels?.join(", "), "wide"],
		["Listeners", (member) => count(member.listeners) + (member.moreListeners ? "+" : ""), "number"],
	]),
	!!context.instancesLeftOut && note(`And ${plural(context.instancesLeftOut, "older instance")}.`));

/** @param {Subject} subject @param {Box} box @param {Profile | undefined} profile */
export function details(subject, box, profile) {
	const scope = { monitor: box.name };
	const stacks = profile && box.kind === "monitor" ? busyStacks(profile, scope) : [];
	return [
		h("h2", {}, box.name, " ", badge(box.hot ? "hot" : box.state)),
		note(box.detail ?? box.kind, box.file && " at ", sourceLink(subject, box), " · ", link(subject.href("graph"), "All nodes"),
			subject.run?.dataProfile && " · ", subject.run?.dataProfile && link(subject.href("data", { filter: box.id }), "Its data")),
		facts([
			["Events in", count(box.eventsIn)], ["Events out", count(box.eventsOut)], ["CPU", duration(box.cpu)], ["Wall", duration(box.wall)],
			["Instances", box.kind === "monitor" && count(box.instances)], ["Listeners", box.kind === "monitor" && count(box.listeners)],
			["Read", box.bytesRead > 0 && bytes(box.bytesRead)], ["Written", box.bytesWritten > 0 && bytes(box.bytesWritten)],
		], "tiles"),
		h("section", { class: "hot-lines" }, stacks.length > 0 && h("h3", {}, "Hot lines"), stacks.length > 0 && lineTable(subject, stacks, scope, HOT_LINES)),
		box.contexts && h("section", {}, h("h3", {}, "Contexts"), ...box.contexts.map((context) => contextDetails(subject, box, context)),
			!!box.contextsLeftOut && note(`And ${plural(box.contextsLeftOut, "quieter context")}.`)),
		flowTable(subject, "Inputs", box.inputs),
		flowTable(subject, "Outputs", box.outputs),
	];
}
