// Numbers and times as people read them.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

/** @param {number} n */
export const count = (n) => whole.format(n);
/** @param {number} n */
export const compact = (n) => brief.format(Math.round(10 * n) / 10);
/** @param {number} n */
export const decimal = (n) => precise.format(n);
/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
/** @param {number} share */
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

/** @param {number} n @param {[string, number][]} units the smallest first */
function scaled(n, units) {
	const [unit, size] = units.findLast(([, size]) => n >= size) ?? units[0];
	return `${Number((n / size).toPrecision(3))} ${unit}`;
}

/** @param {number} nanoseconds */
export const duration = (nanoseconds) => scaled(nanoseconds, [["ms", 1e6], ["s", 1e9], ["min", 6e10], ["h", 3.6e12], ["d", 8.64e13]]);
/** @param {number} n */
export const bytes = (n) => scaled(n, [["B", 1], ["kB", 1e3], ["MB", 1e6], ["GB", 1e9], ["TB", 1e12]]);

/** @param {string | number} time */
export const moment = (time) => new Date(time).toLocaleString("sv"); // Swedish order is ISO's
/** @param {string | number} time */
export const clock = (time) => moment(time).slice(11);
/** @param {string} name */
export const unqualified = (name) => name.replace(/^.*\./, "");
/** @param {string} file */
export const baseName = (file) => file.replace(/^.*[\\/]/, "");
/** @param {{start: string, updated: string, end?: string}} run */
export const runLength = (run) => duration(1e6 * (Date.parse(run.end ?? run.updated) - Date.parse(run.start)));
