import { h, update } from "../dom.js";
import { duration } from "../format.js";
import { card, link, meter, note, table } from "../parts.js";
import { busyStacks, contextName, ENGINE, lineTable, noSamples, scopeOf, scopeTrail, sums, total } from "../stacks.js";

/** @import {Page} from "../page.js" */
/** @import {Stack} from "../types.js" */

const HOT_LINES = 50;

/** Processor time by context, by monitor and by line. Each choice narrows the others. @param {Page} page */
export async function profile(page) {
	const { subject } = page, scope = scopeOf(page);
	await page.keep(2000, async () => {
		const samples = await subject.profile(), stacks = busyStacks(samples, scope), all = total(stacks);
		page.shell.trail(scopeTrail(subject, samples, scope));
		/** @param {string} heading @param {(stack: Stack) => string} name @param {(stack: Stack) => Record<string, string | number>} narrowed */
		const level = (heading, name, narrowed) => card(`${heading}s`, table(sums(stacks, name), [
			[heading, (row) => link(subject.href("profile", { ...scope, ...narrowed(row) }), name(row)), "wide"],
			["CPU", (row) => duration(row.time), "number"],
			["Share", (row) => meter(row.time / all), "number"],
		]));
		update(page.root, ...(stacks.length ? [
			note(`${duration(all)} of processor time in ${duration(samples.elapsed)}.`,
				!!samples.timeLeftOut && ` The smallest stacks, with ${duration(samples.timeLeftOut)} in all, were not kept.`),
			h("div", { class: "columns" },
				scope.context === undefined && level("Context", contextName, (row) => ({ context: row.context })),
				scope.monitor === undefined && level("Monitor", (row) => row.monitor ?? ENGINE, (row) => ({ monitor: row.monitor ?? "" }))),
			card("Hot lines", lineTable(subject, stacks, scope, HOT_LINES)),
		] : [noSamples(subject)]));
	});
}
