// The graphs of speed and of the gaps. They are drawn once for each size, and only their cursors move.

import { blank, colour, element, elements, stroke } from "./elements.js";
import { signed } from "./words.js";

/** @typedef {{ points: number[][], style: string }} Line moments with their values */

export class Graphs {
  /**
   * @param {import("./runners.js").Runner[]} runners
   * @param {number} length
   */
  constructor(runners, length) {
    this.length = length;
    this.cursors = elements(".graph .cursor");
    this.speeds = runners.map(({ track }, index) => ({
      points: track.outline(1500).map(({ ms, speed }) => [ms, speed]),
      style: `runner-${index + 1}`,
    }));
    // What was charged is a step at the finish.
    const { playedMs } = runners[0].track;
    this.gaps = runners.flatMap(({ comparison }, index) =>
      comparison ? [{ points: comparison.path.map(({ ms }, step) => [Math.min(ms, playedMs), comparison.behind_ms[step]]), style: `runner-${index + 1}` }] : [],
    );
  }

  draw() {
    const top = Math.max(...this.speeds[0].points.map(([, speed]) => speed));
    this.#drawGraph("speeds", this.speeds, ["runner-1", "runner-1"], `top ${top}`);
    if (this.gaps.length === 0) return;
    const [, gap] = this.gaps[0].points[this.gaps[0].points.length - 1];
    this.#drawGraph("gaps", this.gaps, ["bad", "good"], `finish ${signed({ gap, isEstimate: false })}`);
  }

  /** @param {number} ms */
  show(ms) {
    for (const cursor of this.cursors) cursor.style.left = `${(100 * ms) / this.length}%`;
  }

  /**
   * The first line is filled to zero, in one colour above it and another below.
   * @param {string} id
   * @param {Line[]} lines
   * @param {string[]} fills
   * @param {string} label
   */
  #drawGraph(id, [first, ...others], [above, below], label) {
    const { pen, width, height } = blank(element(id, HTMLCanvasElement));
    const values = [first, ...others].flatMap(({ points }) => points.map(([, value]) => value));
    // A gap of a few milliseconds must not fill the graph.
    const [low, high] = [Math.min(0, ...values), Math.max(100, ...values)];
    const place = (/** @type {number[]} */ [ms, value]) => [(ms / this.length) * (width - 1), 16 + ((high - value) / (high - low)) * (height - 20)];
    const [line, zero] = [first.points.map(place), place([0, 0])[1]];

    stroke(pen, [[0, zero], [width, zero]], colour("rule"), 1);
    for (const { points, style } of others) stroke(pen, points.map(place), colour(style), 1);
    for (const [style, top, bottom] of /** @type {const} */ ([[above, 0, zero], [below, zero, height]])) {
      pen.save();
      pen.beginPath();
      pen.rect(0, top, width, bottom - top);
      pen.clip();
      stroke(pen, line, colour(style), 2);
      pen.lineTo(line[line.length - 1][0], zero);
      pen.lineTo(0, zero);
      Object.assign(pen, { fillStyle: colour(style), globalAlpha: 0.14 }).fill();
      pen.restore();
    }
    Object.assign(pen, { fillStyle: colour("dim"), font: "11px Inter, system-ui, sans-serif", textAlign: "right" });
    pen.fillText(label, width, 10);
  }
}
