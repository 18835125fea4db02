import { h } from "../dom.js";
import { baseName, duration, percent } from "../format.js";
import { card, code, note } from "../parts.js";
import { busyStacks, placeOf, scopeOf, scopeTrail, sums, total } from "../stacks.js";

/** @import {Page} from "../page.js" */

// Of a longer file, the lines this near to the chosen one are shown.
const REACH = 2500;

/** A file as it was loaded, with the time of each line. @param {Page} page */
export async function source(page) {
	const { subject } = page, scope = scopeOf(page), file = page.param("file") ?? "", chosen = Number(page.param("line") ?? 0);
	const [text, profile] = await Promise.all([subject.source(file), subject.profile()]);
	page.shell.trail([...scopeTrail(subject, profile, scope), [baseName(file) + (chosen ? `:${chosen}` : ""), location.hash]]);

	const stacks = busyStacks(profile, scope), all = total(stacks);
	const here = sums(stacks.filter((stack) => placeOf(stack)?.file === file), (stack) => placeOf(stack)?.line);
	const times = new Map(here.map((stack) => [placeOf(stack)?.line, stack.time]));
	const lines = text.replace(/\n$/, "").split("\n"), first = Math.max(chosen - REACH, 1), shown = lines.slice(first - 1, first + 2 * REACH);
	const rows = shown.map((line, i) => {
		const number = first + i, time = times.get(number);
		const row = h("tr", { "aria-current": number === chosen && "location" },
			h("td", { class: "number" }, !!time && duration(time)), h("td", { class: "number" }, !!time && percent(time / all)),
			h("th", { scope: "row", class: "number" }, String(number)), h("td", { class: "wide" }, code(line)));
		if (time) row.style.setProperty("--heat", percent(0.06 + 0.34 * time / here[0].time));
		return row;
	});
	page.root.replaceChildren(card(file,
		note("A line's time includes the methods that it calls, but not the actions.",
			shown.length < lines.length && ` These are lines ${first} to ${first + shown.length - 1} of ${lines.length}.`),
		h("div", { class: "table" }, h("table", { class: "listing" }, h("tbody", {}, ...rows)))));
	rows[chosen - first]?.scrollIntoView({ block: "center" });
}
