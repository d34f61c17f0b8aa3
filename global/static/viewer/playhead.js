// The moment that the viewer shows.

import { clamp } from "./space.js";

/** How long the finish stays on the screen before the run begins again. */
const REST_MS = 1500;

export class Playhead {
  ms = 0;
  pace = 1;
  isPlaying = false;
  #restedMs = 0;

  /** @param {number} length */
  constructor(length) {
    this.length = length;
  }

  /** @param {number} ms */
  seek(ms) {
    [this.ms, this.#restedMs] = [clamp(ms, 0, this.length), 0];
  }

  /** @param {number} ms */
  stopAt(ms) {
    this.isPlaying = false;
    this.seek(ms);
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.ms === this.length) this.seek(0);
  }

  /** @param {number} elapsedMs of real time */
  advance(elapsedMs) {
    if (!this.isPlaying) return;
    if (this.ms < this.length) return this.seek(this.ms + elapsedMs * this.pace);
    this.#restedMs += elapsedMs;
    if (this.#restedMs >= REST_MS) this.seek(0);
  }
}
