// The charts of a correlator's counts over time, for the live status and for a run's metrics.

import { h } from "./dom.js";
import { bytes, clock, compact } from "./format.js";
import { card } from "./parts.js";
import uPlot from "./third_party/uplot/uPlot.esm.js";

/** @import {Counts} from "./types.js" */
/** @typedef {Counts & {seconds: number, memory: number}} Reading */
/** @typedef {{title: string, series: [string, keyof Reading][], rate?: boolean, format?: (n: number) => string}} Chart */

const HEIGHT = 150;

/** @param {string} name */
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

/** @param {Chart} chart @param {HTMLElement} holder */
function plot({ series, format = compact }, holder) {
	const axis = { stroke: colour("--muted"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false }, font: "11px system-ui" };
	return new uPlot({
		width: 400, height: HEIGHT, cursor: { y: false, drag: { x: false }, sync: { key: "time" } },
		scales: { x: { range: (_plot, first, last) => [first, Math.max(last, first + 5)] }, y: { range: (_plot, _least, most) => [0, Math.max(1.1 * most, 4)] } },
		axes: [
			{ ...axis, size: 28, space: 90, incrs: [1, 2, 5, 10, 30, 60, 300, 900, 3600, 21600, 86400, 604800], values: (_plot, ticks) => ticks.map((t) => clock(1000 * t)) },
			{ ...axis, size: 58, values: (_plot, ticks) => ticks.map(format) },
		],
		series: [{}, ...series.map(([label], i) => /** @type {uPlot.Series} */ ({
			label, stroke: colour(`--series-${i}`), width: 2, points: { show: (self) => self.data[0].length < 3 },
			value: (self, value, index) => format(value ?? self.data[index]?.at(-1) ?? 0), // the latest, unless one is pointed at
		}))],
	}, [[], ...series.map(() => [])], holder);
}

/** @param {Reading[]} readings @param {keyof Reading} key */
const rates = (readings, key) => readings.map((now, i) => {
	const before = readings[i - 1];
	return before && now.seconds > before.seconds ? (now[key] - before[key]) / (now.seconds - before.seconds) : null;
});

/** @param {string} memory what kind of memory the readings have @param {AbortSignal} signal ends the charts */
export function charts(memory, signal) {
	/** @type {Chart[]} */
	const wanted = [
		{ title: "Events a second", rate: true, series: [["Received", "rx"], ["Routed", "rt"], ["Delivered", "tx"]] },
		{ title: "Queued events", series: [["Input", "iq"], ["Route", "rq"], ["Output", "oq"]] },
		{ title: "Listeners and instances", series: [["Listeners", "ls"], ["Instances", "sm"], ["Timers", "timers"]] },
		{ title: "Memory", format: bytes, series: [[memory, "memory"]] },
	];
	const element = h("div", { class: "charts" });
	const plots = wanted.map((chart) => {
		const holder = h("div");
		element.append(card(chart.title, holder));
		const made = plot(chart, holder);
		const sizes = new ResizeObserver(() => made.setSize({ width: holder.clientWidth, height: HEIGHT }));
		sizes.observe(holder);
		matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => made.redraw(), { signal });
		signal.addEventListener("abort", () => {
			sizes.disconnect();
			made.destroy();
		});
		return made;
	});
	/** @param {Reading[]} readings */
	const show = (readings) => wanted.forEach(({ series, rate }, i) => {
		plots[i].setData([readings.map((r) => r.seconds), ...series.map(([, key]) => (rate ? rates(readings, key) : readings.map((r) => r[key])))]);
	});
	return { element, show };
}
