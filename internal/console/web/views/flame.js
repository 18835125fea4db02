import { sessionKey } from "../api.js";
import { h } from "../dom.js";
import { button, menu, note, toolbar } from "../parts.js";
import { busyStacks, noSamples } from "../stacks.js";

/** @import {Page} from "../page.js" */

const VIEWS = [["flamegraph", "Flame graph"], ["source", "Source"], ["top", "Top"]];

/** pprof's own pages, in a frame. @param {Page} page */
export async function flame(page) {
	const { subject } = page, [view, title] = VIEWS.find(([name]) => name === page.param("view")) ?? VIEWS[0];
	const frame = h("iframe", { title: `pprof: ${title}`, src: `/console/pprof/${sessionKey()}/${subject.run?.id ?? "live"}/${view}` });
	await page.keep(2000, async () => {
		if (frame.isConnected) return;
		if (!busyStacks(await subject.profile()).length) {
			page.root.replaceChildren(noSamples(subject));
			return;
		}
		page.root.replaceChildren(toolbar(
			h("nav", { class: "switch", "aria-label": "pprof's views" },
				...menu(VIEWS.map(([name, text]) => ({ text, href: subject.href("flame", { view: name }), current: name === view })))),
			view === "flamegraph" && note("Click a box to centre on it, or right-click for its source."), h("span", { class: "gap" }),
			subject.changing && button("Refresh", () => frame.contentWindow?.location.reload())), frame);
	});
}
