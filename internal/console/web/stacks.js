// Sums over a profile's stacks, and the way down from a profile to a line: context, then monitor, then source.

import { h } from "./dom.js";
import { baseName, duration } from "./format.js";
import { empty, link, meter, table } from "./parts.js";

/** @import {Crumb, Page} from "./page.js" */
/** @import {Subject} from "./subject.js" */
/** @import {Profile, Stack} from "./types.js" */
/** @typedef {{context?: string, monitor?: string}} Scope the monitor "" is the engine */

export const ENGINE = "(engine)";

/** @param {Stack} stack */
export const usesProcessor = (stack) => stack.state === "running" || stack.state === "plugin";
/** @param {{time: number}[]} parts */
export const total = (parts) => parts.reduce((sum, part) => sum + part.time, 0);
/** Returns the innermost frame that has a line of source. @param {Stack} stack */
export const placeOf = (stack) => stack.frames?.find((frame) => frame.file);
/** @param {Stack} stack */
export const contextName = (stack) => (stack.context ? `${stack.contextName} (${stack.context})` : stack.contextName || ENGINE);

/** @param {Page} page @returns {Scope} */
export const scopeOf = (page) => ({ context: page.param("context"), monitor: page.param("monitor") });

/** @param {Profile} profile @param {Scope} scope */
export const busyStacks = (profile, { context, monitor } = {}) => profile.stacks.filter((stack) =>
	usesProcessor(stack) && (context === undefined || String(stack.context) === context) && (monitor === undefined || (stack.monitor ?? "") === monitor));

/** Adds up stacks by a key, the greatest time first. @param {Stack[]} stacks @param {(stack: Stack) => unknown} keyOf */
export const sums = (stacks, keyOf) =>
	[...Map.groupBy(stacks, keyOf).values()].map((alike) => ({ ...alike[0], time: total(alike) })).sort((a, b) => b.time - a.time);

/** @param {Stack[]} stacks */
export const byLine = (stacks) => sums(stacks, (stack) => JSON.stringify(placeOf(stack) ?? stack.frames?.[0]));

/** @param {Subject} subject @param {{file?: string, line?: number}} place @param {Scope} scope */
export const sourceLink = (subject, { file, line }, scope = {}) =>
	file && link(subject.href("source", { ...scope, file, line }), `${baseName(file)}:${line}`);

/** @param {Stack} stack */
function actionOf(stack) {
	const name = (placeOf(stack) ?? stack.frames?.[0])?.name ?? "";
	const own = name.replace(`${stack.monitor}.`, "").split(".").slice(-2).join(".");
	return h("code", { title: name }, own.replace(/::listenerAction::(\d+)/, "listener $1"));
}

/** @param {Subject} subject @param {Stack[]} stacks @param {Scope} scope */
export function lineTable(subject, stacks, scope, most = Infinity) {
	const all = total(stacks);
	return table(byLine(stacks).slice(0, most), [
		["Line", (row) => sourceLink(subject, placeOf(row) ?? {}, scope)],
		["Action", (row) => actionOf(row), "wide"],
		["CPU", (row) => duration(row.time), "number"],
		["Share", (row) => meter(row.time / all), "number"],
	]);
}

/** @param {Subject} subject @param {Profile} profile @param {Scope} scope */
export function scopeTrail(subject, profile, { context, monitor }) {
	/** @type {Crumb[]} */
	const trail = [["Profile", subject.href("profile")]];
	const stack = profile.stacks.find((s) => String(s.context) === context);
	if (context !== undefined) trail.push([stack ? contextName(stack) : `Context ${context}`, subject.href("profile", { context })]);
	if (monitor !== undefined) trail.push([monitor || ENGINE, subject.href("profile", { context, monitor })]);
	return trail;
}

/** @param {Subject} subject */
export const noSamples = (subject) => empty("No samples", subject.changing
	? "Time is sampled 100 times a second, and no work has been caught yet. Send some events."
	: "Time is sampled 100 times a second, and this run did too little work to be caught.");
