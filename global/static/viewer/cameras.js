// Where the viewer looks from: a player's eyes, behind the player, or wherever the visitor flies.

import { add, axes, bounds, clamp, distance, dot, lens, mix } from "./space.js";

/** @import { Vector, View } from "./space.js" */
/** @import { Track } from "./track.js" */

const [EYES, DUCKED_EYES] = [22, -2];
const UNITS_PER_MS = 0.9;
/** The chase camera goes by the view and the height over so many milliseconds either way, so it neither hops nor flicks. */
const SMOOTHING = [-300, -200, -100, 0, 100, 200, 300];
const WALL_MARGIN = 12;

export class Cameras {
  /** @type {import("./link.js").Mode} */
  mode = "chase";
  followed = 0;
  /** Forward, left and up, by the keys that are held. */
  thrust = [0, 0, 0];
  #orbit = { pitch: 16, yaw: 0, distance: 150 };

  /** @param {Track[]} tracks */
  constructor(tracks) {
    this.tracks = tracks;
    this.free = overview(tracks.flatMap((track) => track.outline(500).map(({ origin }) => origin)));
  }

  get track() {
    return this.tracks[this.followed];
  }

  get isFlying() {
    return this.mode === "free" && this.thrust.some(Boolean);
  }

  /** @param {import("./link.js").Link} link */
  restore({ mode = this.mode, followed = this.followed, view = this.free }) {
    [this.mode, this.free] = [mode, view];
    if (followed in this.tracks) this.followed = followed;
  }

  /**
   * Turns the free camera, or swings the chase camera around its player.
   * @param {number} right degrees
   * @param {number} down
   */
  turn(right, down) {
    const turned = this.mode === "free" ? this.free : this.#orbit;
    Object.assign(turned, { yaw: (turned.yaw - right) % 360, pitch: clamp(turned.pitch + down, -89, 89) });
  }

  /**
   * Moves the free camera, or brings the chase camera nearer.
   * @param {Vector} way forward, left and up
   */
  move(way) {
    if (this.mode !== "free") this.#orbit.distance = clamp(this.#orbit.distance * Math.exp(-way[0] / 600), 50, 1500);
    else this.free.eye = axes(this.free.pitch, this.free.yaw).reduce((eye, axis, index) => add(eye, axis, way[index]), this.free.eye);
  }

  /** @param {number} elapsedMs */
  fly(elapsedMs) {
    if (this.isFlying) this.move(this.thrust.map((share) => share * elapsedMs * UNITS_PER_MS));
  }

  /**
   * @param {number} ms
   * @param {(from: Vector, way: Vector, most: number) => number} clearance how far it is to a wall
   * @returns {View}
   */
  viewAt(ms, clearance) {
    if (this.mode === "free") return this.free;
    const pose = this.track.poseAt(ms);
    if (this.mode === "eyes") {
      return { eye: add(pose.origin, [0, 0, pose.isDucked ? DUCKED_EYES : EYES]), pitch: pose.pitch, yaw: pose.yaw };
    }
    const around = SMOOTHING.map((offset) => this.track.poseAt(ms + offset));
    const facing = around.reduce((sum, { yaw }) => add(sum, axes(0, yaw)[0]), [0, 0, 0]);
    const height = around.reduce((sum, { origin }) => sum + origin[2], 0) / around.length;
    const [pitch, yaw] = [this.#orbit.pitch, this.#orbit.yaw + (Math.atan2(facing[1], facing[0]) * 180) / Math.PI];
    // It stays within the player's own box, where there is no wall.
    const target = add(pose.origin, [0, 0, clamp(height - pose.origin[2] + 14, -18, pose.isDucked ? 2 : 30)]);
    const back = axes(-pitch, yaw + 180)[0];
    const room = clearance(target, back, this.#orbit.distance + WALL_MARGIN) - WALL_MARGIN;
    return { eye: add(target, back, Math.max(room, 0)), pitch, yaw };
  }
}

/**
 * Looks down on some points, across their longer side and from as near as shows them all.
 * @param {Vector[]} points
 * @returns {View}
 */
function overview(points) {
  const [low, high] = bounds(points);
  const [middle, pitch, yaw] = [mix(low, high, 0.5), 45, high[0] - low[0] > high[1] - low[1] ? 75 : 15];
  const [[forward, left, up], [across, upward]] = [axes(pitch, yaw), lens(4 / 3)];
  const needed = (/** @type {Vector} */ offset) =>
    1.25 * Math.max(Math.abs(dot(offset, left)) / across, Math.abs(dot(offset, up)) / upward) - dot(offset, forward);
  const away = Math.max(300, distance(low, high) / 4, ...points.map((point) => needed(add(point, middle, -1))));
  return { eye: add(middle, forward, -away), pitch, yaw };
}
