// The page's elements, colours and 2D canvases.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no ${id}.`);
  return /** @type {T} */ (found);
}

/** @param {string} selector */
export const elements = (selector) => /** @type {HTMLElement[]} */ ([...element("viewer").querySelectorAll(selector)]);

/**
 * One of the style sheet's colours, as the light or the dark scheme has it.
 * @param {string} name
 */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/**
 * Gives a canvas as many pixels as it covers, or at most two for each CSS pixel.
 * @param {HTMLCanvasElement} canvas
 */
export function fit(canvas) {
  const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2)];
  const size = { width: Math.round(width * density), height: Math.round(height * density) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  return { width, height, density };
}

/**
 * Clears a canvas, and returns its context and its size in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas) {
  const { width, height, density } = fit(canvas);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} places
 * @param {string} style
 * @param {number} width
 * @param {(index: number) => boolean} [breaks] whether nothing leads to a place
 */
export function stroke(pen, places, style, width, breaks = () => false) {
  pen.beginPath();
  places.forEach(([x, y], index) => (breaks(index) ? pen.moveTo(x, y) : pen.lineTo(x, y)));
  Object.assign(pen, { strokeStyle: style, lineWidth: width }).stroke();
}
