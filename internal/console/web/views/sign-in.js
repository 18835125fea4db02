import { hasStatus, signIn } from "../api.js";
import { h, update } from "../dom.js";
import { code } from "../parts.js";

/** What a browser sees until it is signed in. @param {boolean} linkRefused @param {() => void} done */
export function signInForm(linkRefused, done) {
	const input = h("input", { type: "password", id: "token", autocomplete: "off", required: true });
	const problem = h("p", { class: "problem", role: "alert" }, linkRefused && "That link has been used, or has expired.");
	const form = h("form", { class: "card sign-in" },
		h("h1", {}, "Sign in"),
		h("p", {}, "Open the link that weir printed when it started, or paste its access token. That is the value of ", code("WEIR_TOKEN"),
			", or else the content of the file ", code(`weir/${location.port || "PORT"}.token`), " in your cache folder."),
		h("label", { for: "token" }, "Access token"), input, problem, h("button", {}, "Sign in"));
	form.addEventListener("submit", (event) => {
		event.preventDefault();
		signIn(input.value.trim()).then(done, (error) => update(problem, hasStatus(error, 401) ? "That is not this server's token." : "The token could not be sent."));
	});
	return form;
}
