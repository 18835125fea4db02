// Elements. A string is always a text node, so nothing that a user wrote can become markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function build(element, attributes, children) {
	for (const [name, value] of Object.entries(attributes)) {
		if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
	}
	element.append(...present(children));
	return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
	build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Makes an element's children equal to new ones, changing only what differs. Focus, selection, scrolling and open
 * details thus survive a refresh. The new children must have no listeners.
 * @param {Element} parent @param {Child[]} children
 */
export function update(parent, ...children) {
	const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
	const held = [...parent.childNodes];
	held.slice(wanted.length).forEach((node) => node.remove());
	wanted.forEach((next, i) => {
		const old = held[i];
		if (!old) parent.append(next);
		else if (old.isEqualNode(next)) return;
		else if (old instanceof Element && next instanceof Element && old.tagName === next.tagName) patch(old, next);
		else old.replaceWith(next);
	});
}

/** @param {Element} old @param {Element} next */
function patch(old, next) {
	for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
		const value = next.getAttribute(name);
		if (name === "open" || value === old.getAttribute(name)) continue;
		if (value === null) old.removeAttribute(name);
		else old.setAttribute(name, value);
	}
	update(old, ...next.childNodes);
}
