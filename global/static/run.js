// The run page's viewer: loads the runs and the map, and keeps every part at one moment.

import { Cameras } from "./viewer/cameras.js";
import { bindControls } from "./viewer/controls.js";
import { element } from "./viewer/elements.js";
import { fetchMap, fetchTextures } from "./viewer/files.js";
import { Graphs } from "./viewer/graphs.js";
import { readLink } from "./viewer/link.js";
import { Plan } from "./viewer/plan.js";
import { Playhead } from "./viewer/playhead.js";
import { Readouts } from "./viewer/readouts.js";
import { loadRunners } from "./viewer/runners.js";
import { Stage } from "./viewer/stage.js";
import { summary } from "./viewer/words.js";

const viewer = element("viewer");

/** @param {string} text */
function remark(text) {
  element("remarks").append(`${text} `);
}

/**
 * The map in 3D, or nothing, with a remark that says why.
 * @param {Promise<import("./viewer/runners.js").Runner[]>} runners
 * @param {() => void} redraw
 */
async function loadStage(runners, redraw) {
  const { geometry, textures } = viewer.dataset;
  if (!geometry || !textures) return void remark("The map library does not have this map, so the run is shown from above.");
  const canvas = element("world", HTMLCanvasElement);
  const gl = canvas.getContext("webgl2");
  if (!gl) return void remark("This browser has no WebGL 2, so the run is shown from above.");
  try {
    const stage = new Stage(gl, await fetchMap(geometry), await runners);
    // The run plays in plain colours until the textures have come.
    fetchTextures(textures)
      .then((images) => stage.world.dress(images), () => remark("The textures could not be loaded."))
      .finally(() => {
        viewer.dataset.dressed = "";
        redraw();
      });
    return stage;
  } catch (error) {
    return void remark(`The map could not be loaded, so the run is shown from above. ${error}`);
  }
}

async function start() {
  const loading = loadRunners(element("runners"));
  const coming = loadStage(loading, () => redraw());
  /** @type {Stage | undefined} */
  let stage;
  let [isRequested, lastFrame] = [false, 0];
  const runners = await loading;
  const playhead = new Playhead(Math.max(...runners.map(({ track }) => track.playedMs)));
  const cameras = new Cameras(runners.map(({ track }) => track));
  const [plan, graphs, readouts] = [new Plan(runners), new Graphs(runners, playhead.length), new Readouts(runners)];

  function redraw() {
    if (!isRequested) requestAnimationFrame(draw);
    isRequested = true;
  }

  /** @param {number} now */
  function draw(now) {
    isRequested = false;
    // A tab that was hidden takes up where it stopped.
    const elapsed = lastFrame ? Math.min(now - lastFrame, 250) : 0;
    playhead.advance(elapsed);
    cameras.fly(elapsed);
    const shown = cameras.mode === "above" ? undefined : stage;
    viewer.dataset.camera = shown ? cameras.mode : "above";
    const tags = shown ? shown.draw(playhead.ms, cameras) : plan.draw(playhead.ms, cameras.followed);
    readouts.show(playhead, cameras, tags);
    graphs.show(playhead.ms);
    const isMoving = playhead.isPlaying || cameras.isFlying;
    lastFrame = isMoving ? now : 0;
    if (isMoving) redraw();
  }

  const link = readLink(location.hash);
  cameras.restore(link);
  playhead.seek(link.ms ?? 0);
  bindControls({ playhead, cameras, graphs, redraw });
  element("summary").textContent = summary(runners);
  redraw();

  stage = await coming;
  viewer.classList.toggle("has-map", stage !== undefined);
  if (stage?.lacksFilm) remark("Doors and lifts stand still until a verifier has filmed this run.");
  element("world").addEventListener("webglcontextlost", () => {
    stage = undefined;
    viewer.classList.remove("has-map");
    remark("The browser has taken WebGL away. Reload the page to see the map again.");
    redraw();
  });
  playhead.isPlaying = link.ms === undefined && !matchMedia("(prefers-reduced-motion)").matches;
  viewer.dataset.ready = "";
  redraw();
}

start().catch((error) => remark(`The replay could not be loaded. ${error}`));
