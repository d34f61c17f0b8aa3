// One run at any of its moments, which are milliseconds on its timer.

import { clamp, countUntil, distance, mix, mixAngle } from "./space.js";

/** @import { Vector } from "./space.js" */
/** @typedef {[number, Vector]} Sighting */
/** @typedef {{ model: number, frames: [number, Vector[] | null][] }} Thing */
/**
 * @typedef {object} TrackHeader
 * @property {number} playedMs
 * @property {number} chargedMs
 * @property {number[][]} statuses
 * @property {Sighting[][]} flights
 * @property {Sighting[]} blasts
 * @property {[number, Vector, Vector][]} rays
 * @property {Thing[] | null} things
 */
/** @typedef {ReturnType<Track["sample"]>} Pose */

const SAMPLE_BYTES = 18;
const [DUCKED, SNAPPED] = [2, 16];
const DEGREES_PER_STEP = 360 / 65536;
/** A mover's step is spread over the server frame that follows it, as a client shows it. */
const SERVER_FRAME_MS = 100;
/** A longer step is a train's jump. */
const LONGEST_STEP = 512;

export class Track {
  /**
   * @param {TrackHeader} header
   * @param {ArrayBuffer} samples
   */
  constructor(header, samples) {
    this.header = header;
    this.playedMs = header.playedMs;
    this.chargedMs = header.chargedMs;
    this.samples = new DataView(samples);
    this.length = samples.byteLength / SAMPLE_BYTES;
  }

  /** @param {number} index */
  momentOf(index) {
    return this.samples.getInt32(index * SAMPLE_BYTES, true);
  }

  /**
   * The last sample at or before a moment, or the first.
   * @param {number} ms
   */
  indexAt(ms) {
    return Math.max(countUntil(this.length, (index) => this.momentOf(index), ms) - 1, 0);
  }

  /** @param {number} index */
  sample(index) {
    const at = index * SAMPLE_BYTES;
    const [x, y, z, pitch, yaw, speed] = [4, 6, 8, 10, 12, 14].map((offset) => this.samples.getInt16(at + offset, true));
    const stance = this.samples.getUint8(at + 17);
    return {
      ms: this.momentOf(index),
      origin: [x / 8, y / 8, z / 8],
      pitch: pitch * DEGREES_PER_STEP,
      yaw: yaw * DEGREES_PER_STEP,
      speed,
      keys: this.samples.getUint8(at + 16),
      isDucked: (stance & DUCKED) !== 0,
      isSnapped: (stance & SNAPPED) !== 0,
    };
  }

  /**
   * The player at a moment, held at the ends of the run, and never between the ends of a teleport.
   * @param {number} ms
   * @returns {Pose}
   */
  poseAt(ms) {
    const index = this.indexAt(ms);
    const [from, to] = [this.sample(index), this.sample(Math.min(index + 1, this.length - 1))];
    if (to.isSnapped || to.ms === from.ms) return from;
    const share = clamp((ms - from.ms) / (to.ms - from.ms), 0, 1);
    return {
      ...from,
      origin: mix(from.origin, to.origin, share),
      pitch: mixAngle(from.pitch, to.pitch, share),
      yaw: mixAngle(from.yaw, to.yaw, share),
      speed: Math.round(from.speed + (to.speed - from.speed) * share),
    };
  }

  /**
   * Up to about so many samples from start to finish. One that follows a teleport says so.
   * @param {number} most
   */
  outline(most) {
    const stride = Math.ceil(this.length / most);
    /** @type {Pose[]} */
    const kept = [];
    for (let index = 0, isSnapped = false; index < this.length; index++) {
      isSnapped ||= (this.samples.getUint8(index * SAMPLE_BYTES + 17) & SNAPPED) !== 0;
      if (index % stride !== 0 && index !== this.length - 1) continue;
      kept.push({ ...this.sample(index), isSnapped });
      isSnapped = false;
    }
    return kept;
  }

  /**
   * The moment of the next frame, or with a direction of -1 of the one before.
   * @param {number} ms
   * @param {number} direction
   */
  frameFrom(ms, direction) {
    const index = direction > 0 ? this.indexAt(ms) + 1 : this.indexAt(Math.ceil(ms) - 1);
    return this.momentOf(Math.min(index, this.length - 1));
  }

  /**
   * The timer, which from the finish on has the time that ranks.
   * @param {number} ms
   */
  timerAt(ms) {
    return ms < this.playedMs ? Math.floor(ms) : this.playedMs + this.chargedMs;
  }

  /** @param {number} ms */
  statusAt(ms) {
    const [, fps, done, total] = this.header.statuses[Math.max(until(this.header.statuses, ms) - 1, 0)];
    return { fps, done, total };
  }

  /**
   * Each projectile in the air, with the places that it has just passed.
   * @param {number} ms
   */
  shotsAt(ms) {
    const flying = this.header.flights.filter((flight) => flight[0][0] <= ms && ms < flight[flight.length - 1][0]);
    return flying.map((flight) => {
      const next = until(flight, ms);
      const [[fromMs, from], [toMs, to]] = flight.slice(next - 1, next + 1);
      return [...flight.slice(Math.max(next - 6, 0), next).map(([, place]) => place), mix(from, to, (ms - fromMs) / (toMs - fromMs))];
    });
  }

  /**
   * The doors, lifts and lasers that are there at a moment. Nothing if the run has not been filmed.
   * @param {number} ms
   */
  thingsAt(ms) {
    return this.header.things?.flatMap(({ model, frames }) => {
      const count = until(frames, ms);
      const [changedMs, now] = frames[count - 1] ?? [];
      if (!now) return [];
      const last = frames[count - 2]?.[1] ?? now;
      const before = distance(last[0], now[0]) > 8 * LONGEST_STEP ? now : last;
      const share = Math.min((ms - changedMs) / SERVER_FRAME_MS, 1);
      const [origin, end] = [0, 1].map((part) => mix(before[part], now[part], share).map((eighths) => eighths / 8));
      const angles = now[1].map((steps, axis) => mixAngle(before[1][axis] * DEGREES_PER_STEP, steps * DEGREES_PER_STEP, share));
      return [{ model, origin, angles, end }];
    });
  }
}

/**
 * The entries of a list whose moments lie in the last so many milliseconds.
 * @template {[number, ...unknown[]]} T
 * @param {T[]} list
 * @param {number} ms
 * @param {number} lasting
 */
export const recent = (list, ms, lasting) => list.slice(until(list, ms - lasting), until(list, ms));

/** @type {(list: unknown[][], ms: number) => number} */
const until = (list, ms) => countUntil(list.length, (index) => /** @type {number} */ (list[index][0]), ms);
