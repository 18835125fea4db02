// The frame around the views, and the addresses that choose them: #/live/VIEW, #/runs and #/runs/ID/VIEW.

import { get, hasStatus, RequestError, signIn } from "./api.js";
import { h, update } from "./dom.js";
import { Page } from "./page.js";
import { empty, link, loading, menu } from "./parts.js";
import { Subject } from "./subject.js";
import { data } from "./views/data.js";
import { dataViews } from "./views/dataviews.js";
import { doctor } from "./views/doctor.js";
import { flame } from "./views/flame.js";
import { graph } from "./views/graph.js";
import { info } from "./views/info.js";
import { log } from "./views/log.js";
import { metrics } from "./views/metrics.js";
import { profile } from "./views/profile.js";
import { runs } from "./views/runs.js";
import { signInForm } from "./views/sign-in.js";
import { source } from "./views/source.js";
import { status } from "./views/status.js";
import { tail } from "./views/tail.js";
import { time } from "./views/time.js";

/** @import {Crumb} from "./page.js" */
/** @import {About, Run} from "./types.js" */
/** @typedef {[name: string, tab: string, show: (page: Page) => Promise<void>]} View */

/** @type {View[]} */
const PROFILES = [["profile", "Profile", profile], ["flame", "Flame graph", flame], ["time", "Time by node", time], ["source", "", source]];
/** @type {View[]} */
const LIVE = [
	["graph", "Graph", graph], ["status", "Status", status], ["doctor", "Doctor", doctor], ...PROFILES,
	["dataviews", "DataViews", dataViews], ["tail", "Tail", tail],
];
/** @type {View[]} */
const PAST = [["info", "Info", info], ["log", "Log", log], ["metrics", "Metrics", metrics], ["graph", "Graph", graph], ...PROFILES, ["data", "Data", data]];
/** @type {View[]} */
const LIST = [["", "", runs]];

const RETRY_MILLISECONDS = 2000;

const [main, tabs, sections, crumbs, banner, skip] = ["main", "#tabs", "#sections", "#crumbs", "#banner", "#skip"]
	.map((selector) => /** @type {HTMLElement} */ (document.querySelector(selector)));

let visit = new AbortController();

/** @param {boolean} is */
function connected(is) {
	update(banner, !is && "Disconnected: the server does not answer. Trying again…");
	document.body.classList.toggle("disconnected", !is);
}

/** @param {Crumb[]} trail */
function showTrail(trail) {
	update(crumbs, ...menu(trail.map(([text, href], i) => ({ text, href, current: i === trail.length - 1 }))));
	document.title = [...trail.map(([text]) => text).reverse(), "weir"].join(" · ");
}

/** Returns the runs that one follows from, and then that one. @param {Run[]} all @param {string} id */
function lineage(all, id) {
	/** @type {Run[]} */
	const line = [];
	for (let run = all.find((r) => r.id === id); run && !line.includes(run); run = all.find((r) => r.id === line[0].parent?.id)) {
		line.unshift(run);
	}
	if (!line.length) throw new RequestError(404, `there is no run ${id}; it may have been deleted to keep the history small`);
	return line;
}

/** @param {AbortSignal} signal */
async function show(signal) {
	const address = new URL(location.hash.slice(1).replace(/^\/*/, "/"), location.origin);
	/** @type {About} */
	const about = await (await get("/console/about", signal)).json();
	const [section, ...rest] = address.pathname.slice(1).split("/");
	const live = about.live && section !== "runs";
	const id = live ? "" : rest.shift();
	update(sections, ...menu(about.live ? [{ text: "Live", href: "#/live", current: live }, { text: "History", href: "#/runs", current: !live }] : []));

	const line = id ? lineage(await (await get("/v1/history", signal)).json(), id) : [];
	const subject = new Subject(signal, line.at(-1));
	const views = live ? LIVE : id ? PAST : LIST;
	const [name, tab, view] = views.find(([name]) => name === rest[0]) ?? views[0];
	/** @type {Crumb[]} */
	const base = [live ? [about.name, "#/live"] : ["Runs", "#/runs"], ...line.map((run) => /** @type {Crumb} */ ([run.id, `#/runs/${run.id}`]))];
	update(tabs, ...menu(views.filter(([, text]) => text).map(([to, text]) => ({ text, href: subject.href(to), current: to === (tab ? name : "profile") }))));
	showTrail(tab ? [...base, [tab, subject.href(name)]] : base);
	connected(true);
	if (!live && !about.history) {
		main.replaceChildren(empty("This correlator keeps no history", "Start it with --history LOCATION to record its runs."));
		return;
	}

	const page = new Page(subject, name, address.searchParams, { connected, trail: (more) => showTrail([...base, ...more]) });
	const hadFocus = main.contains(document.activeElement);
	page.root.append(loading());
	main.replaceChildren(h("h1", { class: "unseen" }, document.title), page.root);
	main.scrollTo(0, 0);
	if (hadFocus) main.focus();
	await view(page);
}

/** Takes the link's code out of the address before it is used. Reports whether it was refused. */
async function useLink() {
	const code = /^#code=(\w+)$/.exec(location.hash)?.[1];
	if (!code) return false;
	history.replaceState(null, "", "#/");
	return signIn(code).then(() => false, () => true);
}

async function navigate() {
	visit.abort();
	visit = new AbortController();
	const { signal } = visit;
	const refused = await useLink();
	try {
		await show(signal);
	} catch (error) {
		if (signal.aborted) return;
		connected(!hasStatus(error, 0));
		if (hasStatus(error, 0)) {
			setTimeout(() => signal.aborted || navigate(), RETRY_MILLISECONDS);
		} else if (hasStatus(error, 401)) {
			[tabs, sections].forEach((element) => update(element));
			showTrail([]);
			main.replaceChildren(signInForm(refused, navigate));
			main.querySelector("input")?.focus();
		} else {
			const cause = error instanceof Error ? error.message : String(error);
			main.replaceChildren(empty("This cannot be shown", cause, h("br"), link("#/", "Back to the start")));
		}
	}
}

skip.addEventListener("click", () => main.focus());
addEventListener("hashchange", navigate);
addEventListener("keydown", (event) => {
	const search = main.querySelector("input");
	if (event.key === "/" && search && !(event.target instanceof HTMLInputElement)) {
		event.preventDefault();
		search.focus();
	}
});
navigate();
