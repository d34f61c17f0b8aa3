// The runs from above, which needs neither WebGL nor the map.

import { blank, colour, element, stroke } from "./elements.js";
import { bounds, mix } from "./space.js";

/** @import { Vector } from "./space.js" */

export class Plan {
  /** @param {import("./runners.js").Runner[]} runners */
  constructor(runners) {
    this.tracks = runners.map(({ track }) => track);
    this.paths = this.tracks.map((track) => track.outline(1500));
    this.bounds = bounds(this.paths.flat().map(({ origin }) => origin));
  }

  /**
   * Returns where each runner's name belongs on the screen.
   * @param {number} ms
   * @param {number} followed
   */
  draw(ms, followed) {
    const { pen, width, height } = blank(element("plan", HTMLCanvasElement));
    const [low, high] = this.bounds;
    const middle = mix(low, high, 0.5);
    const scale = Math.min((width * 0.86) / Math.max(high[0] - low[0], 64), (height - 110) / Math.max(high[1] - low[1], 64));
    const place = (/** @type {{ origin: Vector }} */ { origin }) =>
      [width / 2 + (origin[0] - middle[0]) * scale, height / 2 - (origin[1] - middle[1]) * scale];
    const dot = (/** @type {number[]} */ [x, y], /** @type {number} */ radius, /** @type {string} */ style) => {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: style, strokeStyle: colour("card"), lineWidth: 2 }).fill();
      pen.stroke();
    };

    const poses = this.tracks.map((track) => track.poseAt(ms));
    for (const [index, path] of [...this.paths.entries()].reverse()) {
      const passed = [...path.filter((sample) => sample.ms <= ms), poses[index]];
      for (const [samples, opacity] of /** @type {const} */ ([[path, 0.3], [passed, 1]])) {
        pen.globalAlpha = opacity;
        stroke(pen, samples.map(place), colour(`runner-${index + 1}`), index === followed ? 4 : 2, (step) => samples[step].isSnapped);
      }
    }
    dot(place(this.paths[0][0]), 6, colour("good"));
    dot(place(this.paths[0][this.paths[0].length - 1]), 6, colour("text"));

    const [[x, y], facing] = [place(poses[followed]), (-poses[followed].yaw * Math.PI) / 180];
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 44, facing - 0.5, facing + 0.5);
    Object.assign(pen, { fillStyle: colour(`runner-${followed + 1}`), globalAlpha: 0.22 }).fill();
    pen.globalAlpha = 1;
    for (const [index, pose] of [...poses.entries()].reverse()) dot(place(pose), index === followed ? 8 : 7, colour(`runner-${index + 1}`));
    return poses.map(place).map(([across, down]) => [across / width, (down - 10) / height]);
  }
}
