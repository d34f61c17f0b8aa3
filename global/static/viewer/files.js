// Reads the files that the service makes for the viewer. docs/viewer.md describes them.

import { Track } from "./track.js";

/** @import { Vector } from "./space.js" */
/** @typedef {{ kind: "solid" | "liquid" | "sky", colour: Vector, opacity: number }} Material */
/** @typedef {{ kind: string, mins: Vector, maxs: Vector }} Marker */
/**
 * @typedef {object} MapHeader
 * @property {Material[]} materials
 * @property {{ model: number, material: number, faces: number }[]} batches
 * @property {number[]} lightSize
 * @property {Marker[]} markers
 * @property {{ model: number, origin: Vector }[]} brushes
 */
/** @typedef {MapHeader & { vertices: Float32Array, cornerCounts: Uint32Array, light: Uint8Array }} MapFile */
/** @typedef {{ material: number, size: number[], image: ImageBitmap }} Texture */

/** How many of a map file's floats each vertex takes up. */
export const VERTEX_WORDS = 7;

/** @param {string} url */
export async function fetchOk(url) {
  const answer = await fetch(url);
  if (answer.status === 429) throw new Error("Too many pages were opened in a short time: reload in a minute.");
  if (!answer.ok) throw new Error(`The service answered with status ${answer.status}.`);
  return answer;
}

/**
 * A gzipped line of JSON, and the parts that follow it.
 * @param {Blob} file
 */
export async function unpack(file) {
  const plain = await new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  let start = new Uint8Array(plain).indexOf(10) + 1;
  /** @type {{ header: any, lengths: number[] }} */
  const { header, lengths } = JSON.parse(new TextDecoder().decode(plain.slice(0, start)));
  return { header, parts: lengths.map((length) => plain.slice(start, (start += length))) };
}

/** @param {string} url */
const fetchPacked = async (url) => unpack(await (await fetchOk(url)).blob());

/** @param {string} url */
export async function fetchTrack(url) {
  const { header, parts } = await fetchPacked(url);
  return new Track(header, parts[0]);
}

/** @type {(url: string) => Promise<MapFile>} */
export const fetchMap = async (url) => {
  const { header, parts: [vertices, cornerCounts, light] } = await fetchPacked(url);
  return { ...header, vertices: new Float32Array(vertices), cornerCounts: new Uint32Array(cornerCounts), light: new Uint8Array(light) };
};

/** @type {(url: string) => Promise<Texture[]>} */
export const fetchTextures = async (url) => {
  const { header, parts } = await fetchPacked(url);
  return Promise.all(parts.map(async (part, index) => ({ ...header[index], image: await createImageBitmap(new Blob([part])) })));
};
