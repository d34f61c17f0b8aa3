// Keeps the chase camera on the player's side of the walls.

import { VERTEX_WORDS } from "./files.js";
import { add, bounds, distance, dot, mix } from "./space.js";

/** @import { Vector } from "./space.js" */

/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

export class Walls {
  /** @type {{ corners: Vector[], normal: Vector, middle: Vector, radius: number }[]} */
  #faces = [];

  /** @param {Pick<import("./files.js").MapFile, "batches" | "materials" | "vertices" | "cornerCounts">} map */
  constructor({ batches, materials, vertices, cornerCounts }) {
    let [face, vertex] = [0, 0];
    for (const { model, material, faces } of batches) {
      const blocks = model === 0 && materials[material].kind !== "liquid" && materials[material].opacity === 1;
      for (const count of cornerCounts.subarray(face, (face += faces))) {
        const words = vertices.subarray(vertex * VERTEX_WORDS, (vertex += count) * VERTEX_WORDS);
        if (blocks) this.#add(Array.from({ length: count }, (_, index) => [0, 1, 2].map((axis) => words[index * VERTEX_WORDS + axis])));
      }
    }
  }

  /**
   * How far it is from a point to the front of a wall, up to a limit.
   * @param {Vector} from
   * @param {Vector} way of length 1
   * @param {number} most
   */
  clearance(from, way, most) {
    for (const { corners, normal, middle, radius } of this.#faces) {
      const reach = most + radius;
      if (Math.abs(middle[0] - from[0]) > reach || Math.abs(middle[1] - from[1]) > reach || dot(normal, way) >= 0) continue;
      const away = (dot(normal, middle) - dot(normal, from)) / dot(normal, way);
      if (away < 0 || away >= most) continue;
      const hit = add(from, way, away);
      const isInside = (/** @type {Vector} */ corner, /** @type {number} */ index) =>
        dot(cross(add(hit, corner, -1), add(corners[(index + 1) % corners.length], corner, -1)), normal) >= 0;
      if (corners.every(isInside)) most = away;
    }
    return most;
  }

  /** @param {Vector[]} corners clockwise from the front */
  #add(corners) {
    const normal = corners.reduce((sum, corner, index) => add(sum, cross(corners[(index + 1) % corners.length], corner)), [0, 0, 0]);
    const [low, high] = bounds(corners);
    const centre = mix(low, high, 0.5);
    const middle = add(centre, normal, dot(add(corners[0], centre, -1), normal) / dot(normal, normal));
    if (normal.some(Boolean)) this.#faces.push({ corners, normal, middle, radius: distance(low, high) });
  }
}
