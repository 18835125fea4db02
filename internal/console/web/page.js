// What a view is given: its element, its subject and its part of the address.

import { hasStatus } from "./api.js";
import { h } from "./dom.js";

/** @import {Subject} from "./subject.js" */
/** @typedef {[text: string, href: string]} Crumb */
/** @typedef {{trail: (crumbs: Crumb[]) => void, connected: (is: boolean) => void}} Shell */

export class Page {
	/** @param {Subject} subject @param {string} view @param {URLSearchParams} params @param {Shell} shell */
	constructor(subject, view, params, shell) {
		this.root = h("div", { class: `view ${view}-view` });
		this.subject = subject;
		this.signal = subject.signal;
		this.params = params;
		this.shell = shell;
	}

	/** @param {string} name */
	param(name) {
		return this.params.get(name) ?? undefined;
	}

	/** Keeps a choice in the address, without starting the view again. @param {string} name @param {string} value */
	remember(name, value) {
		if (value) this.params.set(name, value);
		else this.params.delete(name);
		history.replaceState(null, "", location.hash.split("?")[0].replace(/^$/, "#/") + (this.params.size ? `?${this.params}` : ""));
	}

	/** Returns a search box whose text is kept in the address. @param {string} label @param {() => void} changed */
	filter(label, changed) {
		const input = h("input", { type: "search", placeholder: label, "aria-label": label, "aria-keyshortcuts": "/", value: this.param("filter") });
		input.addEventListener("input", () => {
			this.remember("filter", input.value);
			changed();
		});
		return input;
	}

	/** Reports whether the search box lets something through. @param {(string | undefined)[]} texts */
	matches(...texts) {
		const wanted = (this.param("filter") ?? "").toLowerCase();
		return texts.some((text) => text?.toLowerCase().includes(wanted));
	}

	/**
	 * Refreshes now, and then again for as long as the subject can change. It outlasts a lost connection, and rests
	 * while the browser's tab is hidden.
	 * @param {number} milliseconds @param {() => Promise<void>} refresh
	 */
	async keep(milliseconds, refresh) {
		for (let first = true; !this.signal.aborted; first = false) {
			try {
				if (first || !document.hidden) {
					await refresh();
					this.shell.connected(true);
					if (!this.subject.changing) return;
				}
			} catch (error) {
				if (!hasStatus(error, 0)) throw error;
				this.shell.connected(false);
			}
			await new Promise((resume) => setTimeout(resume, milliseconds));
		}
	}
}
