// Pan and zoom, by pointer, wheel and keyboard.

const MARGIN = 28, KEY_STEP = 60, LEAST_SCALE = 0.02, MOST_SCALE = 3, MOST_FITTED = 1.15, LEAST_LEGIBLE = 0.6;
export const ZOOM_STEP = 1.3;

export class Camera {
	#x = 0;
	#y = 0;
	#scale = 1;
	/** Whether the user has moved it since it was last fitted. */
	steered = false;

	/** @param {SVGSVGElement} frame @param {{element: SVGGElement, size: {width: number, height: number}, focus: {x: number, y: number}}} scene */
	constructor(frame, scene) {
		this.frame = frame;
		this.scene = scene;
		frame.addEventListener("pointermove", (event) => event.buttons === 1 && this.#pan(event.movementX, event.movementY));
		frame.addEventListener("wheel", (event) => {
			event.preventDefault();
			const { left, top } = frame.getBoundingClientRect();
			this.zoom(ZOOM_STEP ** (-event.deltaY / 150), event.clientX - left, event.clientY - top);
		}, { passive: false });
		frame.addEventListener("keydown", (event) => this.#press(event));
		frame.addEventListener("focusin", ({ target }) => target instanceof SVGGElement && this.#reveal(target));
		new ResizeObserver(() => this.steered || this.start()).observe(frame);
	}

	/** Shows the whole scene or, if that would be too small to read, the part around its focus. */
	start() {
		this.fit();
		if (this.#scale < LEAST_LEGIBLE) {
			const { clientWidth, clientHeight } = this.frame, { size, focus } = this.scene;
			/** @param {number} room @param {number} length @param {number} at */
			const offset = (room, length, at) => {
				const spare = room - length * LEAST_LEGIBLE;
				return spare > 2 * MARGIN ? spare / 2 : Math.min(Math.max(room / 2 - at * LEAST_LEGIBLE, spare - MARGIN), MARGIN);
			};
			this.#scale = LEAST_LEGIBLE;
			this.#pan(offset(clientWidth, size.width, focus.x) - this.#x, offset(clientHeight, size.height, focus.y) - this.#y);
			this.steered = false;
		}
	}

	fit() {
		const { clientWidth, clientHeight } = this.frame, { width, height } = this.scene.size;
		this.#scale = Math.max(Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height, MOST_FITTED), LEAST_SCALE);
		this.#x = this.#y = 0;
		this.#pan((clientWidth - width * this.#scale) / 2, (clientHeight - height * this.#scale) / 2);
		this.steered = false;
	}

	/** Zooms around a point of the frame. @param {number} factor */
	zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
		const change = Math.min(Math.max(this.#scale * factor, LEAST_SCALE), MOST_SCALE) / this.#scale;
		this.#scale *= change;
		this.#pan((x - this.#x) * (1 - change), (y - this.#y) * (1 - change));
	}

	/** @param {number} dx @param {number} dy */
	#pan(dx, dy) {
		this.#x += dx;
		this.#y += dy;
		this.steered = true;
		this.scene.element.setAttribute("transform", `translate(${this.#x},${this.#y}) scale(${this.#scale})`);
	}

	/** @param {Element} element */
	#reveal(element) {
		const box = element.getBoundingClientRect(), seen = this.frame.getBoundingClientRect();
		const dx = Math.max(seen.left - box.left, 0) + Math.min(seen.right - box.right, 0);
		const dy = Math.max(seen.top - box.top, 0) + Math.min(seen.bottom - box.bottom, 0);
		if (dx || dy) this.#pan(dx + Math.sign(dx) * MARGIN, dy + Math.sign(dy) * MARGIN);
	}

	/** @param {KeyboardEvent} event */
	#press(event) {
		/** @type {Record<string, (() => void) | undefined>} */
		const actions = {
			ArrowLeft: () => this.#pan(KEY_STEP, 0), ArrowRight: () => this.#pan(-KEY_STEP, 0),
			ArrowUp: () => this.#pan(0, KEY_STEP), ArrowDown: () => this.#pan(0, -KEY_STEP),
			"+": () => this.zoom(ZOOM_STEP), "=": () => this.zoom(ZOOM_STEP), "-": () => this.zoom(1 / ZOOM_STEP), 0: () => this.fit(),
		};
		const action = actions[event.key];
		if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
			event.preventDefault();
			action();
		}
	}
}
