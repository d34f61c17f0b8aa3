// Draws what is not in the map's faces: boxes, balls, bodies and lines.

import { Program, vertexArray } from "./gl.js";
import { LINES, SHAPES } from "./shaders.js";

/** @import { Vector } from "./space.js" */
/** @import { Frame } from "./world.js" */
/** @typedef {{ array: WebGLVertexArrayObject, buffer: WebGLBuffer, count: number }} Mesh */

/** Radius and height, from the feet to the shoulders of a player whose origin is 24 units above the floor. */
const BODY = [[0, -24], [5, -24], [7, -20], [9, -4], [12, 8], [11, 13], [6, 16], [0, 16]];
const BALL = Array.from({ length: 9 }, (_, step) => [Math.sin((step * Math.PI) / 8), -Math.cos((step * Math.PI) / 8)]);

export class Shapes {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.solids = new Program(gl, SHAPES);
    this.ribbons = new Program(gl, LINES);
    const mesh = (/** @type {number[]} */ numbers) => ({ ...vertexArray(gl, new Float32Array(numbers), [[3], [3]]), count: numbers.length / 6 });
    this.meshes = { cube: mesh(cube()), ball: mesh(lathe(BALL)), body: mesh(lathe(BODY)) };
    this.scratch = this.lines([]);
  }

  /**
   * Keeps stretches for drawing. Each is eight numbers: a place and a moment for each end.
   * @param {number[]} stretches
   * @returns {Mesh}
   */
  lines(stretches) {
    return { ...vertexArray(this.gl, new Float32Array(stretches), [[4], [4]], 1), count: stretches.length / 8 };
  }

  /**
   * @param {Frame} frame
   * @param {Mesh} lines
   * @param {number[]} colour with its opacity
   * @param {number} width in units, and in pixels from afar
   */
  drawLines({ projection, eye, pixelSize }, { array, count }, colour, width, now = 0) {
    this.ribbons.use({ projection, eye, pixelSize, colour, width, now });
    this.gl.bindVertexArray(array);
    this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, count);
  }

  /**
   * Draws a line through some places.
   * @param {Frame} frame
   * @param {Vector[]} places
   * @param {number[]} colour
   * @param {number} width
   */
  drawLine(frame, places, colour, width) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.scratch.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(places.slice(1).flatMap((to, index) => [...places[index], 0, ...to, 0])), gl.STREAM_DRAW);
    this.drawLines(frame, { ...this.scratch, count: places.length - 1 }, colour, width);
  }

  /**
   * @param {Frame} frame
   * @param {keyof Shapes["meshes"]} shape a cube and a ball reach 1 unit from their middles
   * @param {number[]} placement
   * @param {number[]} colour
   */
  draw({ projection }, shape, placement, colour) {
    this.solids.use({ projection, placement, colour });
    this.gl.bindVertexArray(this.meshes[shape].array);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, this.meshes[shape].count);
  }
}

/**
 * The twelve edges of a box, as stretches.
 * @param {{ mins: Vector, maxs: Vector }} box
 */
export function edges({ mins, maxs }) {
  const corner = (/** @type {number} */ bits) => [0, 1, 2].map((axis) => (bits & (1 << axis) ? maxs : mins)[axis]);
  const from = (/** @type {number} */ bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).flatMap((bit) => [...corner(bits), 0, ...corner(bits | bit), 0]);
  return [0, 1, 2, 3, 4, 5, 6].flatMap(from);
}

function cube() {
  const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
  const turned = (/** @type {Vector} */ vector, /** @type {number} */ axis) => vector.map((_, index) => vector[(index + 3 - axis) % 3]);
  const side = (/** @type {number} */ axis, /** @type {number} */ sign) =>
    CORNERS.flatMap(([u, v]) => [...turned([sign, u * sign, v], axis), ...turned([sign, 0, 0], axis)]);
  return [0, 1, 2].flatMap((axis) => [...side(axis, 1), ...side(axis, -1)]);
}

/** @param {number[][]} profile radii and heights, from the bottom up */
function lathe(profile) {
  const SIDES = 14;
  const vertex = (/** @type {number} */ ring, /** @type {number} */ side) => {
    const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave((2 * Math.PI * side) / SIDES));
    const [[radius, height], below, above] = [profile[ring], profile[ring - 1] ?? profile[ring], profile[ring + 1] ?? profile[ring]];
    const [outward, upward] = [above[1] - below[1], below[0] - above[0]];
    return [radius * cos, radius * sin, height, outward * cos, outward * sin, upward];
  };
  const quad = (/** @type {number} */ ring, /** @type {number} */ side) =>
    [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]].flatMap(([up, on]) => vertex(ring + up, side + on));
  return profile.slice(1).flatMap((_, ring) => Array.from({ length: SIDES }, (_, side) => quad(ring, side)).flat());
}
