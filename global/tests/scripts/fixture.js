import assert from "node:assert/strict";
import { Track } from "../../static/viewer/track.js";

/** A track of samples such as `{ ms, origin, yaw, stance }`, packed as the service packs them. */
export function track(samples, header = {}) {
  const bytes = new DataView(new ArrayBuffer(18 * samples.length));
  for (const [index, { ms, origin = [0, 0, 0], pitch = 0, yaw = 0, speed = 0, keys = 0, stance = 0 }] of samples.entries()) {
    bytes.setInt32(18 * index, ms, true);
    const numbers = [...origin.map((units) => units * 8), (pitch / 360) * 65536, (yaw / 360) * 65536, speed, keys | (stance << 8)];
    numbers.forEach((number, place) => bytes.setInt16(18 * index + 4 + 2 * place, number, true));
  }
  const empty = { chargedMs: 0, statuses: [[0, 0, 0, 0]], flights: [], blasts: [], rays: [], things: null };
  return new Track({ ...empty, playedMs: samples.at(-1).ms, ...header }, bytes.buffer);
}

export function assertNear(found, expected) {
  assert(expected.every((value, index) => Math.abs(value - found[index]) < 0.02), `${found} is not ${expected}`);
}
