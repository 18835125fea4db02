// The pieces that views are made of.

import { h, svg } from "./dom.js";
import { count, percent } from "./format.js";

/** @import {Child} from "./dom.js" */

/** The most rows that a table shows. */
export const MAX_ROWS = 1000;

/** @param {string} href @param {Child[]} children */
export const link = (href, ...children) => h("a", { href }, ...children);
/** @param {string} text */
export const code = (text) => h("code", {}, text);
/** @param {Child[]} children */
export const note = (...children) => h("p", { class: "note" }, ...children);
/** @param {string} text it also chooses the colour, if it is a known state, outcome or level */
export const badge = (text) => h("span", { class: "badge", "data-kind": text.toLowerCase() }, text);
/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);
/** @param {string} title @param {Child[]} advice */
export const empty = (title, ...advice) => h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, ...advice));
/** @param {string} text */
export const loading = (text = "Loading…") => h("p", { class: "empty loading", role: "status" }, text);
/** @param {Child[]} children */
export const toolbar = (...children) => h("div", { class: "toolbar" }, ...children);

/** @param {string} text @param {() => void} action @param {string} [label] for a button whose text is a sign */
export function button(text, action, label) {
	const element = h("button", { type: "button", "aria-label": label }, text);
	element.addEventListener("click", action);
	return element;
}

/** @param {[string, Child][]} entries those with no value are left out */
export const facts = (entries, kind = "facts") =>
	h("dl", { class: kind }, ...entries.map(([name, value]) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @param {number} share */
export const meter = (share) =>
	h("span", { class: "meter" }, svg("svg", { "aria-hidden": "true" }, svg("rect", { width: `${100 * share}%`, height: "100%" })), percent(share));

/** @param {{text: string, href: string, current: boolean}[]} choices */
export const menu = (choices) => choices.map(({ text, href, current }) => h("a", { href, "aria-current": current && "page" }, text));

/**
 * @template Row
 * @param {Row[]} rows
 * @param {[heading: string, cell: (row: Row) => Child, kind?: "number" | "wide"][]} columns
 */
export function table(rows, columns) {
	const head = h("tr", {}, ...columns.map(([heading, , kind]) => h("th", { scope: "col", class: kind }, heading)));
	const body = rows.slice(0, MAX_ROWS).map((row) => h("tr", {}, ...columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row)))));
	return h("div", { class: "table" }, h("table", {}, h("thead", {}, head), h("tbody", {}, ...body)),
		rows.length > MAX_ROWS && note(`The first ${count(MAX_ROWS)} of ${count(rows.length)} rows.`));
}
