// The runs that the page shows: its own first, and then those that it is compared with.

import { fetchOk, fetchTrack } from "./files.js";
import { countUntil } from "./space.js";

/** @typedef {{ from_ms: number, to_ms: number, lost_ms: number }} Finding */
/** @typedef {{ path: { ms: number }[], behind_ms: number[], is_estimate: boolean, findings: Finding[] }} Comparison */
/**
 * @typedef {object} Runner
 * @property {string} name
 * @property {import("./track.js").Track} track
 * @property {Comparison} [comparison] of the page's run with this one
 */

/**
 * @param {HTMLElement} list
 * @returns {Promise<Runner[]>}
 */
export function loadRunners(list) {
  const load = async (/** @type {HTMLElement} */ { dataset: { name = "", track = "", gaps } }) => {
    const loaded = await Promise.all([fetchTrack(track), gaps ? fetchOk(gaps).then((answer) => answer.json()) : undefined]);
    return { name, track: loaded[0], comparison: loaded[1] };
  };
  return Promise.all([...list.querySelectorAll("button")].map(load));
}

/**
 * How far the page's run is behind at a moment. From its finish on, that is the difference of the ranked times.
 * @param {Comparison} comparison
 * @param {number} playedMs
 * @param {number} ms
 */
export function gapAt({ path, behind_ms: behind, is_estimate: isEstimate }, playedMs, ms) {
  if (ms >= playedMs) return { gap: behind[behind.length - 1], isEstimate: false };
  const next = countUntil(path.length, (index) => path[index].ms, ms);
  const share = (ms - path[next - 1].ms) / (path[next].ms - path[next - 1].ms);
  return { gap: Math.round(behind[next - 1] + (behind[next] - behind[next - 1]) * share), isEstimate };
}
