import { h, update } from "../dom.js";
import { clock } from "../format.js";
import { button, card, code, empty, loading, note, toolbar } from "../parts.js";
import { sourceLink } from "../stacks.js";

/** @import {Page} from "../page.js" */
/** @import {Diagnosis, Place} from "../types.js" */

/** The doctor's findings. An examination costs the correlator something, so it is repeated only on request. @param {Page} page */
export async function doctor(page) {
	update(page.root, loading("Watching the correlator for a second…"));
	/** @type {Diagnosis} */
	const { bottleneck, reason, findings } = await page.subject.json("/v1/doctor");
	/** @param {Place} place */
	const quote = (place) => place.file && h("p", { class: "quote" }, sourceLink(page.subject, place), code(place.source), place.note && h("small", {}, place.note));
	page.root.replaceChildren(
		toolbar(button("Examine again", () => dispatchEvent(new HashChangeEvent("hashchange"))), note(`Examined at ${clock(Date.now())}`)),
		card(`Bottleneck: ${bottleneck}`, h("p", {}, reason)),
		...(findings ?? []).map((finding) => h("section", { class: "card finding" },
			h("h2", {}, finding.title), quote(finding),
			h("ul", {}, ...(finding.evidence ?? []).map((text) => h("li", {}, text))),
			finding.chain && h("h3", {}, "The lines involved"), ...(finding.chain ?? []).map(quote),
			h("h3", {}, "What to do"), h("p", {}, finding.remedy))),
		findings?.length ? "" : empty("No findings", "The doctor saw no leak, loop, hot action or stalled queue."));
}
