// Draws the map's faces.

import { Program, texture, vertexArray } from "./gl.js";
import { WORLD } from "./shaders.js";

/** @import { Vector } from "./space.js" */
/** @typedef {{ projection: number[], eye: Vector, pixelSize: number }} Frame */
/** @typedef {{ model: number, placement: number[] }} Placed */

/** Added to a door or a lift, so that it stands out from the wall. */
const MOVER_TINT = [0.02, 0.05, 0.1];

export class World {
  /** @type {Map<number, { material: number, first: number, count: number }[]>} */
  #models = new Map();
  /** @type {Map<number, { image: WebGLTexture, size: number[] }>} */
  #textures = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./files.js").MapFile} map
   */
  constructor(gl, map) {
    this.gl = gl;
    this.map = map;
    this.program = new Program(gl, WORLD);
    this.array = vertexArray(gl, map.vertices, [[3], [2], [2, gl.UNSIGNED_SHORT, 2], [4, gl.BYTE, 1]]).array;
    const indices = [];
    let [face, vertex] = [0, 0];
    for (const { model, material, faces } of map.batches) {
      const first = indices.length;
      for (const corners of map.cornerCounts.subarray(face, (face += faces))) {
        // The map's corners go clockwise, and WebGL's the other way.
        for (let corner = 2; corner < corners; corner++) indices.push(vertex, vertex + corner, vertex + corner - 1);
        vertex += corners;
      }
      this.#models.set(model, [...(this.#models.get(model) ?? []), { material, first, count: indices.length - first }]);
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(indices), gl.STATIC_DRAW);

    gl.activeTexture(gl.TEXTURE1);
    this.light = texture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, map.lightSize[0], map.lightSize[1], 0, gl.RGB, gl.UNSIGNED_BYTE, map.light);
    gl.activeTexture(gl.TEXTURE0);
    this.program.use({ lightSize: map.lightSize });
    gl.uniform1i(this.program.location("light"), 1);
  }

  /** @param {import("./files.js").Texture[]} textures */
  dress(textures) {
    const { gl } = this;
    const sharper = gl.getExtension("EXT_texture_filter_anisotropic");
    for (const { material, size, image } of textures) {
      this.#textures.set(material, { image: texture(gl), size });
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      if (sharper) gl.texParameterf(gl.TEXTURE_2D, sharper.TEXTURE_MAX_ANISOTROPY_EXT, 4);
      image.close();
    }
  }

  /**
   * Draws either the faces that hide what is behind them, or the others.
   * @param {Frame} frame
   * @param {Placed[]} models
   * @param {number} ms
   * @param {boolean} opaque
   */
  draw({ projection, eye }, models, ms, opaque) {
    const { gl, program } = this;
    gl.bindVertexArray(this.array);
    program.use({ projection, eye, seconds: (ms / 1000) % (2 * Math.PI) });
    for (const { model, placement } of models) {
      program.use({ placement, tint: model === 0 ? [0, 0, 0] : MOVER_TINT });
      for (const { material, first, count } of this.#models.get(model) ?? []) {
        const { kind, colour, opacity } = this.map.materials[material];
        if ((opacity === 1) !== opaque) continue;
        const own = this.#textures.get(material);
        gl.bindTexture(gl.TEXTURE_2D, own?.image ?? this.light);
        program.use({
          colour: [...colour, opacity],
          hasImage: Number(own !== undefined),
          textureCovers: own?.size ?? [1, 1],
          isSky: Number(kind === "sky"),
          waves: Number(kind === "liquid"),
        });
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
      }
    }
  }
}
