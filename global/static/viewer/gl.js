// The WebGL calls that the viewer makes more than once.

/** @typedef {number | number[]} Uniform */

export class Program {
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #locations = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string[]} sources of the vertex and the fragment shader
   */
  constructor(gl, sources) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [index, kind] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${sources[index]}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      const logs = gl.getAttachedShaders(this.program)?.map((shader) => gl.getShaderInfoLog(shader));
      throw new Error(`A shader was refused: ${gl.getProgramInfoLog(this.program)} ${logs}`);
    }
  }

  /**
   * Draws with this program from now on. Its uniforms are all floats, or vectors or matrices of them.
   * @param {Record<string, Uniform>} uniforms
   */
  use(uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      const location = this.location(name);
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (value.length === 16) gl.uniformMatrix4fv(location, false, value);
      else gl[/** @type {"uniform4fv"} */ (`uniform${value.length}fv`)](location, value);
    }
  }

  /** @param {string} name */
  location(name) {
    if (!this.#locations.has(name)) this.#locations.set(name, this.gl.getUniformLocation(this.program, name));
    return this.#locations.get(name) ?? null;
  }
}

/**
 * Makes and binds a vertex array whose attributes follow one another in one buffer.
 * @param {WebGL2RenderingContext} gl
 * @param {Float32Array} data
 * @param {[count: number, type?: number, bytes?: number][]} attributes floats, unless they say otherwise
 * @param {number} divisor 1 if each record is for an instance
 */
export function vertexArray(gl, data, attributes, divisor = 0) {
  const [array, buffer] = [gl.createVertexArray(), gl.createBuffer()];
  gl.bindVertexArray(array);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
  const stride = attributes.reduce((sum, [count, , bytes = 4]) => sum + count * bytes, 0);
  let offset = 0;
  for (const [index, [count, type = gl.FLOAT, bytes = 4]] of attributes.entries()) {
    gl.enableVertexAttribArray(index);
    gl.vertexAttribPointer(index, count, type, false, stride, offset);
    gl.vertexAttribDivisor(index, divisor);
    offset += count * bytes;
  }
  return { array, buffer };
}

/**
 * Makes and binds a smooth texture.
 * @param {WebGL2RenderingContext} gl
 */
export function texture(gl) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  return made;
}
