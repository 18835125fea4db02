import { charts } from "../charts.js";
import { h, update } from "../dom.js";
import { count, duration } from "../format.js";
import { card, facts, table } from "../parts.js";

/** @import {Reading} from "../charts.js" */
/** @import {Page} from "../page.js" */
/** @import {Status} from "../types.js" */

const READINGS = 600;

/** The live correlator's counts since the view was opened. @param {Page} page */
export async function status(page) {
	/** @type {Reading[]} */
	const readings = [];
	const tiles = h("div"), user = h("div"), plots = charts("Resident", page.signal);
	page.root.replaceChildren(tiles, plots.element, user);
	await page.keep(1000, async () => {
		/** @type {Status} */
		const now = await page.subject.json("/v1/status");
		if (readings.push({ ...now, seconds: Date.now() / 1000, memory: 1024 * now.pm }) > READINGS) readings.shift();
		plots.show(readings);
		update(tiles, facts([
			["Up for", duration(1e6 * now.uptime)], ["Received", count(now.rx)], ["Delivered", count(now.tx)], ["Monitors", count(now.monitors)],
			["Contexts", count(now.nctx)], ["Uncaught exceptions", count(now.uncaught)], ["Slowest context", now.lcq > 0 ? now.lcn : "None behind"],
		], "tiles card"));
		const values = Object.entries(now.user ?? {});
		update(user, values.length > 0 && card("Set by the application", table(values, [["Key", ([key]) => key], ["Value", ([, value]) => value, "wide"]])));
	});
}
