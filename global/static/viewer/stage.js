// One moment in 3D: the map, its markers, and each run's ghost, trail and shots.

import { fit } from "./elements.js";
import { edges, Shapes } from "./shapes.js";
import { add, axes, distance, lens, mix, onScreen, placement, projection } from "./space.js";
import { recent } from "./track.js";
import { Walls } from "./walls.js";
import { World } from "./world.js";

/** @import { Vector } from "./space.js" */
/** @import { Pose, Track } from "./track.js" */
/** @import { Frame } from "./world.js" */

/** The dark scheme's `--runner-n`. A map is as bright in either scheme. */
const RUNNERS = [[1, 0.57, 0.26], [0.43, 0.64, 1], [0.24, 0.86, 0.62], [0.93, 0.5, 1]];
/** @type {Record<string, Vector>} As in the style sheet's legend. */
const MARKERS = {
  box: [0.95, 0.75, 0.3],
  checkpoint: [0.2, 0.9, 1],
  teleporter: [0.7, 0.45, 1],
  push: [1, 0.95, 0.3],
  start: [0.15, 0.85, 0.55],
  finish: [1, 0.25, 0.43],
};
const [FIRE, LASER] = [[1, 0.8, 0.35], [1, 0.15, 0.15]];
const [BLAST_MS, RAY_MS] = [450, 300];
/** A trail lies just above the feet. */
const TRAIL_HEIGHT = -20;
const TRAIL_POINTS = 60000;

export class Stage {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./files.js").MapFile} map
   * @param {import("./runners.js").Runner[]} runners
   */
  constructor(gl, map, runners) {
    this.gl = gl;
    this.map = map;
    this.tracks = runners.map(({ track }) => track);
    this.world = new World(gl, map);
    this.walls = new Walls(map);
    this.shapes = new Shapes(gl);
    this.trails = this.tracks.map((track) => this.shapes.lines(trail(track)));
    this.outlines = Object.entries(MARKERS).map(([kind, colour]) => ({
      colour,
      lines: this.shapes.lines(map.markers.filter((marker) => marker.kind === kind).flatMap(edges)),
    }));
    this.lacksFilm = map.brushes.length > 0 && this.tracks[0].header.things === null;
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    for (const ability of [gl.DEPTH_TEST, gl.BLEND]) gl.enable(ability);
  }

  /**
   * Returns where each runner's name belongs on the screen, if anywhere.
   * @param {number} ms
   * @param {import("./cameras.js").Cameras} cameras
   */
  draw(ms, cameras) {
    const { gl, world } = this;
    const { width, height } = fit(/** @type {HTMLCanvasElement} */ (gl.canvas));
    const view = cameras.viewAt(ms, this.walls.clearance.bind(this.walls));
    const frame = { projection: projection(view, width / height), eye: view.eye, pixelSize: (2 * lens(width / height)[1]) / height };
    // The doors are those of the run that is followed.
    const things = cameras.track.thingsAt(ms);
    const movers = things?.filter(({ model }) => model > 0) ?? this.map.brushes.map((brush) => ({ ...brush, angles: [0, 0, 0] }));
    const models = movers.map(({ model, origin, angles }) => ({ model, placement: placement(origin, angles) }));
    models.unshift({ model: 0, placement: placement([0, 0, 0]) });
    const poses = this.tracks.map((track) => track.poseAt(ms));
    const isSeen = poses.map(({ origin }) => distance(origin, view.eye) > 40);

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.CULL_FACE);
    world.draw(frame, models, ms, true);
    // What a wall hides shines through it.
    for (const [test, strength] of [[gl.GREATER, 0.25], [gl.LEQUAL, 1]]) {
      gl.depthFunc(test);
      for (const [index, pose] of poses.entries()) {
        const opacity = strength * (index === cameras.followed ? 1 : 0.6);
        gl.depthMask(opacity === 1);
        if (isSeen[index]) this.#drawGhost(frame, pose, [...RUNNERS[index], opacity]);
      }
      gl.depthMask(false);
      gl.disable(gl.CULL_FACE);
      this.trails.forEach((lines, index) => this.shapes.drawLines(frame, lines, [...RUNNERS[index], strength], 2.6, ms));
      gl.enable(gl.CULL_FACE);
    }
    world.draw(frame, models, ms, false);
    this.#drawMarkers(frame);
    gl.disable(gl.CULL_FACE);
    for (const { colour, lines } of this.outlines) this.shapes.drawLines(frame, lines, [...colour, 0.9], 1.4);
    for (const { model, origin, end } of things ?? []) if (model === 0) this.shapes.drawLine(frame, [origin, end], [...LASER, 0.7], 3);
    this.tracks.forEach((track, index) => this.#drawShots(frame, track, ms, RUNNERS[index]));
    return poses.map(({ origin }, index) => (isSeen[index] ? onScreen(frame.projection, add(origin, [0, 0, 36])) : undefined));
  }

  /**
   * @param {Frame} frame
   * @param {Pose} pose
   * @param {number[]} colour
   */
  #drawGhost(frame, { origin, pitch, yaw, isDucked }, colour) {
    // From afar a ghost grows, or it would be lost in the map.
    const size = Math.max(1, 0.3 * frame.pixelSize * distance(origin, frame.eye));
    const tallness = size * (isDucked ? 0.4 : 1);
    const above = (/** @type {number} */ units) => add(origin, [0, 0, units - 24]);
    const head = above(40 * tallness + 7 * size);
    this.shapes.draw(frame, "body", placement(above(24 * tallness), [0, yaw, 0], [0.75 * size, size, tallness]), colour);
    this.shapes.draw(frame, "ball", placement(head, [0, 0, 0], [7 * size, 7 * size, 7 * size]), colour);
    const visor = placement(add(head, axes(pitch, yaw)[0], 5 * size), [pitch, yaw, 0], [3 * size, 5 * size, 2.5 * size]);
    this.shapes.draw(frame, "ball", visor, [1, 1, 1, colour[3]]);
  }

  /** @param {Frame} frame */
  #drawMarkers(frame) {
    for (const { kind, mins, maxs } of this.map.markers) {
      // A trigger that fills a room must not tint all of it.
      const opacity = kind === "box" ? 0.6 : distance(mins, maxs) > 800 ? 0.04 : 0.18;
      const half = add(maxs, mins, -1).map((side) => Math.abs(side) / 2 + 0.25);
      this.shapes.draw(frame, "cube", placement(mix(mins, maxs, 0.5), [0, 0, 0], half), [...MARKERS[kind], opacity]);
    }
  }

  /**
   * @param {Frame} frame
   * @param {Track} track
   * @param {number} ms
   * @param {Vector} colour
   */
  #drawShots(frame, track, ms, colour) {
    const ball = (/** @type {Vector} */ place, /** @type {number} */ radius, /** @type {number} */ opacity) =>
      this.shapes.draw(frame, "ball", placement(place, [0, 0, 0], [radius, radius, radius]), [...FIRE, opacity]);
    for (const places of track.shotsAt(ms)) {
      this.shapes.drawLine(frame, places, [...colour, 0.8], 3);
      ball(places[places.length - 1], 5, 1);
    }
    for (const [at, place] of recent(track.header.blasts, ms, BLAST_MS)) {
      const age = (ms - at) / BLAST_MS;
      ball(place, 16 + 56 * Math.sqrt(age), 0.45 * (1 - age));
    }
    for (const [at, from, to] of recent(track.header.rays, ms, RAY_MS)) {
      this.shapes.drawLine(frame, [from, to], [...FIRE, 1 - (ms - at) / RAY_MS], 2);
    }
  }
}

/** @param {Track} track */
function trail(track) {
  const samples = track.outline(TRAIL_POINTS);
  const end = (/** @type {Pose} */ { origin: [x, y, z], ms }) => [x, y, z + TRAIL_HEIGHT, ms];
  return samples.slice(1).flatMap((to, index) => (to.isSnapped ? [] : [...end(samples[index]), ...end(to)]));
}
