// A link to a moment, such as #t=4.5&camera=free&follow=2&view=100,-20,64,10,90.

/** @typedef {"eyes" | "chase" | "free" | "above"} Mode */
/** @typedef {{ ms?: number, mode?: Mode, followed?: number, view?: import("./space.js").View }} Link */

/** @type {Mode[]} */
export const MODES = ["eyes", "chase", "free", "above"];

/**
 * What cannot be read is left out.
 * @param {string} hash
 * @returns {Link}
 */
export function readLink(hash) {
  const values = new URLSearchParams(hash.slice(1));
  const numbers = (/** @type {string} */ name) => (values.get(name) ?? "").split(",").map(Number.parseFloat).filter(Number.isFinite);
  const [[seconds], [follow], view] = ["t", "follow", "view"].map(numbers);
  return {
    ms: seconds === undefined ? undefined : Math.round(seconds * 1000),
    mode: MODES.find((mode) => mode === values.get("camera")),
    followed: Number.isInteger(follow) ? follow - 1 : undefined,
    view: view.length === 5 ? { eye: view.slice(0, 3), pitch: view[3], yaw: view[4] } : undefined,
  };
}

/** @param {Required<Link>} link */
export function writeLink({ ms, mode, followed, view }) {
  const follow = followed > 0 ? `&follow=${followed + 1}` : "";
  const place = mode === "free" ? `&view=${[...view.eye, view.pitch, view.yaw].map((value) => Number(value.toFixed(1)))}` : "";
  return `#t=${Math.round(ms) / 1000}&camera=${mode}${follow}${place}`;
}
