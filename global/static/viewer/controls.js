// What the buttons, the keyboard, the mouse and fingers do.

import { element, elements } from "./elements.js";
import { MODES, readLink, writeLink } from "./link.js";
import { clamp } from "./space.js";

/**
 * @typedef {object} Viewer
 * @property {import("./playhead.js").Playhead} playhead
 * @property {import("./cameras.js").Cameras} cameras
 * @property {import("./graphs.js").Graphs} graphs
 * @property {() => void} redraw
 */

const DEGREES_PER_PIXEL = 0.25;
const UNITS_PER_PIXEL = 4;
/** Forward and back, left and right, up and down: by where the keys lie, whatever their letters. */
const FLYING_KEYS = [["KeyW", "KeyS"], ["KeyA", "KeyD"], ["KeyE", "KeyQ"]];

/** @param {Viewer} viewer */
export function bindControls(viewer) {
  const { playhead, cameras, graphs, redraw } = viewer;
  const actions = actionsOf(viewer);
  const [seek, pace] = [element("seek", HTMLInputElement), element("pace", HTMLSelectElement)];
  seek.max = String(playhead.length);
  seek.oninput = () => playhead.stopAt(seek.valueAsNumber);
  pace.onchange = () => (playhead.pace = Number(pace.value));
  playhead.pace = Number(pace.value);
  for (const id of /** @type {const} */ (["play", "back", "forward", "share", "enlarge"])) element(id).onclick = actions[id];
  element("enlarge").hidden = !document.fullscreenEnabled;
  elements("[data-mode]").forEach((button, index) => (button.onclick = () => (cameras.mode = MODES[index])));
  elements("#runners button").forEach((button, index) => (button.onclick = () => (cameras.followed = index)));
  for (const graph of elements(".graph canvas")) {
    graph.onpointerdown = graph.onpointermove = (event) => {
      if (event.buttons) playhead.stopAt(Math.round((event.offsetX / graph.clientWidth) * playhead.length));
    };
  }
  bindKeys(viewer, actions);
  bindDragging(cameras);

  for (const kind of ["click", "input", "change", "keydown", "keyup", "pointerdown", "wheel"]) {
    element("viewer").addEventListener(kind, redraw, { passive: true });
  }
  element("viewer").addEventListener("pointermove", (event) => event.buttons && redraw());
  const repaint = () => {
    graphs.draw();
    redraw();
  };
  new ResizeObserver(repaint).observe(element("stage"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
  addEventListener("hashchange", () => {
    const link = readLink(location.hash);
    cameras.restore(link);
    playhead.stopAt(link.ms ?? playhead.ms);
    redraw();
  });
}

/** @param {Viewer} viewer */
function actionsOf({ playhead, cameras }) {
  const pace = element("pace", HTMLSelectElement);
  const step = (/** @type {number} */ direction) => () => playhead.stopAt(cameras.track.frameFrom(playhead.ms, direction));
  const changePace = (/** @type {number} */ steps) => () => {
    pace.selectedIndex = clamp(pace.selectedIndex + steps, 0, pace.length - 1);
    playhead.pace = Number(pace.value);
  };
  return {
    play: () => playhead.toggle(),
    back: step(-1),
    forward: step(1),
    slower: changePace(-1),
    faster: changePace(1),
    enlarge: () => void (document.fullscreenElement ? document.exitFullscreen() : element("viewer").requestFullscreen()),
    share: () => {
      playhead.stopAt(Math.round(playhead.ms));
      const { mode, followed, free: view } = cameras;
      history.replaceState(null, "", writeLink({ ms: playhead.ms, mode, followed, view }));
      // Only a page that came by HTTPS has a clipboard.
      const say = (/** @type {string} */ words) => (element("shared").textContent = words);
      say("The address bar has the link.");
      navigator.clipboard?.writeText(location.href).then(() => say("The link is copied."), () => {});
    },
  };
}

/**
 * Keys act while the focus is in the viewer, so that they scroll the page as usual otherwise.
 * @param {Viewer} viewer
 * @param {ReturnType<typeof actionsOf>} actions
 */
function bindKeys({ playhead, cameras }, actions) {
  const follow = (/** @type {number} */ followed) => () => cameras.restore({ followed });
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    " ": actions.play,
    ",": actions.back,
    ".": actions.forward,
    "-": actions.slower,
    "+": actions.faster,
    "=": actions.faster,
    ArrowLeft: () => playhead.seek(playhead.ms - 1000),
    ArrowRight: () => playhead.seek(playhead.ms + 1000),
    Home: () => playhead.seek(0),
    End: () => playhead.stopAt(playhead.length),
    c: () => (cameras.mode = MODES[(MODES.indexOf(cameras.mode) + 1) % MODES.length]),
    f: actions.enlarge,
    l: actions.share,
    ...Object.fromEntries([0, 1, 2, 3].map((index) => [index + 1, follow(index)])),
  };
  /** @type {Set<string>} */
  const held = new Set();
  const steer = (isFast = false) =>
    (cameras.thrust = FLYING_KEYS.map(([more, less]) => (Number(held.has(more)) - Number(held.has(less))) * (isFast ? 3 : 1)));
  const viewer = element("viewer");
  viewer.onkeydown = (event) => {
    const isTheTargets = event.target instanceof HTMLSelectElement || (event.key === " " && event.target !== element("stage"));
    if (isTheTargets || event.ctrlKey || event.metaKey || event.altKey) return;
    held.add(event.code);
    steer(event.shiftKey);
    const action = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  };
  viewer.onkeyup = (event) => {
    held.delete(event.code);
    steer(event.shiftKey);
  };
  viewer.addEventListener("focusout", () => {
    held.clear();
    steer();
  });
}

/**
 * One pointer turns the camera. Two fingers, or the wheel, move it.
 * @param {Viewer["cameras"]} cameras
 */
function bindDragging(cameras) {
  const canvas = element("world");
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    element("stage").focus({ preventScroll: true });
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = ({ pointerId, clientX: x, clientY: y }) => {
    const before = pointers.get(pointerId);
    if (!before) return;
    pointers.set(pointerId, [x, y]);
    const [right, down] = [x - before[0], y - before[1]];
    const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
    if (!other) return cameras.turn(right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL);
    const spread = Math.hypot(x - other[0], y - other[1]) - Math.hypot(before[0] - other[0], before[1] - other[1]);
    cameras.move([2 * spread, right / 2, down / 2].map((pixels) => pixels * UNITS_PER_PIXEL));
  };
  canvas.addEventListener("wheel", (event) => {
    if (cameras.mode === "eyes" || document.activeElement !== element("stage")) return;
    event.preventDefault();
    cameras.move([-Math.sign(event.deltaY) * 100, 0, 0]);
  }, { passive: false });
}
