// Vectors and matrices. As in the game, z is up, angles are in degrees, and pitch is downward.

/** @typedef {number[]} Vector three numbers */
/** @typedef {{ eye: Vector, pitch: number, yaw: number }} View */

/** @type {(a: Vector, b: Vector, scale?: number) => Vector} */
export const add = (a, b, scale = 1) => a.map((value, axis) => value + b[axis] * scale);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);
/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => Math.hypot(...add(a, b, -1));
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
/** @type {(from: number, to: number, share: number) => number} Turns the shorter way. */
export const mixAngle = (from, to, share) => from + (to - from - 360 * Math.round((to - from) / 360)) * share;

/**
 * Forward, left and up.
 * @param {number} pitch
 * @param {number} yaw
 */
export function axes(pitch, yaw, roll = 0) {
  const radians = [pitch, yaw, roll].map((degrees) => (degrees * Math.PI) / 180);
  const [[sp, sy, sr], [cp, cy, cr]] = [radians.map(Math.sin), radians.map(Math.cos)];
  return [
    [cp * cy, cp * sy, -sp],
    [sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, sr * cp],
    [cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp],
  ];
}

/**
 * The matrix, column by column, that scales a model, turns it and puts it somewhere.
 * @param {Vector} origin
 * @param {Vector} angles pitch, yaw and roll
 */
export function placement(origin, angles = [0, 0, 0], scale = [1, 1, 1]) {
  const columns = axes(angles[0], angles[1], angles[2]).flatMap((axis, index) => [...axis.map((value) => value * scale[index]), 0]);
  return [...columns, ...origin, 1];
}

/**
 * The tangents of half the field of view, across and up. A screen of 4 by 3 sees the game's 90 degrees across, a wider
 * one more to the sides, and a narrower one more above and below.
 * @param {number} aspect
 */
export const lens = (aspect) => (aspect > 4 / 3 ? [0.75 * aspect, 0.75] : [1, 1 / aspect]);

/**
 * The matrix, column by column, from the map to the screen. It has no far plane.
 * @param {View} view
 * @param {number} aspect
 */
export function projection({ eye, pitch, yaw }, aspect) {
  const NEAREST = 6;
  const [[forward, left, up], [across, upward]] = [axes(pitch, yaw), lens(aspect)];
  const row = (/** @type {Vector} */ axis, scale = 1, offset = 0) =>
    [...axis.map((value) => value * scale), offset - dot(axis, eye) * scale];
  const rows = [row(left, -1 / across), row(up, 1 / upward), row(forward, 1, -2 * NEAREST), row(forward)];
  return [0, 1, 2, 3].flatMap((column) => rows.map((values) => values[column]));
}

/**
 * Where a point is on the screen, from 0 to 1 rightward and downward. Nothing if it is not in view.
 * @param {number[]} matrix
 * @param {Vector} point
 */
export function onScreen(matrix, [x, y, z]) {
  const [across, up, , depth] = [0, 1, 2, 3].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
  if (Math.max(Math.abs(across), Math.abs(up)) >= depth) return undefined;
  return [0.5 + across / depth / 2, 0.5 - up / depth / 2];
}

/**
 * The least and the greatest corner of a box around some points.
 * @param {Vector[]} points
 */
export const bounds = (points) =>
  [Math.min, Math.max].map((pick) => points.reduce((a, b) => a.map((value, axis) => pick(value, b[axis]))));

/**
 * How many of a sorted list's entries come no later than a moment.
 * @param {number} length
 * @param {(index: number) => number} momentOf
 * @param {number} ms
 */
export function countUntil(length, momentOf, ms) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (momentOf(middle) <= ms) low = middle + 1;
    else high = middle;
  }
  return low;
}
