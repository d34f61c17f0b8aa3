// The run page's viewer: the path from above, the keys, and graphs of speed and of the gap to another run.

const element = (id) => document.getElementById(id);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const seconds = (ms) => (ms / 1000).toFixed(3);
const signed = (ms) => (ms < 0 ? "−" : "+") + seconds(Math.abs(ms));

/** Where a moment lies on a path, whose points are evenly timed: an index, and the share of the way to the next. */
function locate(path, ms) {
  const position = Math.min(ms / path.at(-1).ms, 1) * (path.length - 1);
  const index = Math.min(Math.floor(position), path.length - 2);
  return { index, share: position - index };
}

/** The player at a moment, never between the ends of a teleport. */
function poseAt(path, ms) {
  const { index, share } = locate(path, ms);
  const [from, to] = [path[index], path[index + 1]];
  const nearer = share < 0.5 ? from : to;
  if (to.snapped) return nearer;
  return { ...nearer, origin: from.origin.map((units, axis) => units + (to.origin[axis] - units) * share) };
}

/** Clears a canvas, sized to the screen's pixels, and returns its context and its size in CSS pixels. */
function blank(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height };
}

function stroke(pen, places, style, width, breaks = () => false) {
  pen.beginPath();
  places.forEach((place, index) => (breaks(index) ? pen.moveTo(...place) : pen.lineTo(...place)));
  Object.assign(pen, { strokeStyle: style, lineWidth: width }).stroke();
}

function dot(pen, place, radius, style) {
  pen.beginPath();
  pen.arc(...place, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: style, strokeStyle: colour("card"), lineWidth: 2 }).fill();
  pen.stroke();
}

/** A function from map units to a canvas on which all the points fit. */
function fitting(points, width, height) {
  const [x, y] = [0, 1].map((axis) => {
    const values = points.map((point) => point.origin[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, size: Math.max(high - low, 64) };
  });
  const scale = Math.min((width * 0.86) / x.size, (height - 90) / y.size);
  return ({ origin }) => [width / 2 + (origin[0] - x.middle) * scale, height / 2 - (origin[1] - y.middle) * scale];
}

function drawPlan({ path, against }, ms) {
  const { pen, width, height } = blank(element("plan"));
  const place = fitting(path.concat(against ?? []), width, height);
  const trail = (points, style, thickness) =>
    stroke(pen, points.map(place), style, thickness, (index) => points[index].snapped);

  pen.globalAlpha = 0.3;
  trail(path, colour("accent"), 3);
  pen.globalAlpha = 0.8;
  pen.setLineDash([2, 6]);
  if (against) trail(against, colour("rival"), 2);
  pen.setLineDash([]);
  pen.globalAlpha = 1;

  const pose = poseAt(path, ms);
  trail([...path.slice(0, locate(path, ms).index + 1), pose], colour("accent"), 4);
  dot(pen, place(path[0]), 6, colour("good"));
  dot(pen, place(path.at(-1)), 6, colour("text"));
  if (against) dot(pen, place(poseAt(against, ms)), 7, colour("rival"));

  const facing = (-pose.yaw * Math.PI) / 180;
  pen.beginPath();
  pen.moveTo(...place(pose));
  pen.arc(...place(pose), 44, facing - 0.5, facing + 0.5);
  Object.assign(pen, { fillStyle: colour("accent"), globalAlpha: 0.22 }).fill();
  pen.globalAlpha = 1;
  dot(pen, place(pose), 8, colour("accent"));
}

/** Draws `values` over the run's time, filled to zero in one colour above it and another below. */
function drawGraph(canvas, path, ms, { values, above, below, label, rival = [] }) {
  const { pen, width, height } = blank(canvas);
  const all = values.concat(rival.map((point) => point.speed));
  const [low, high] = [Math.min(0, ...all), Math.max(1, ...all)];
  const place = (at, value) => [(at / path.at(-1).ms) * width, 16 + ((high - value) / (high - low)) * (height - 20)];
  const line = values.map((value, index) => place(path[index].ms, value));
  const zero = place(0, 0)[1];

  stroke(pen, [[0, zero], [width, zero]], colour("rule"), 1);
  stroke(pen, rival.map((point) => place(point.ms, point.speed)), colour("rival"), 1);
  for (const [style, top, bottom] of [[above, 0, zero], [below, zero, height]]) {
    pen.save();
    pen.beginPath();
    pen.rect(0, top, width, bottom - top);
    pen.clip();
    stroke(pen, line, colour(style), 2);
    pen.lineTo(width, zero);
    pen.lineTo(0, zero);
    Object.assign(pen, { fillStyle: colour(style), globalAlpha: 0.14 }).fill();
    pen.restore();
  }
  const now = place(ms, 0)[0];
  stroke(pen, [[now, 14], [now, height]], colour("dim"), 1);
  Object.assign(pen, { fillStyle: colour("dim"), font: "11px Inter, system-ui, sans-serif", textAlign: "right" });
  pen.fillText(label, width, 10);
}

function draw(run, ms) {
  const { path, against, behind_ms: behind } = run;
  const pose = poseAt(path, ms);
  element("timer").textContent = seconds(ms);
  element("speed").textContent = pose.speed;
  element("seek").value = ms;
  for (const key of document.querySelectorAll("[data-key]")) key.classList.toggle("held", (pose.keys & key.dataset.key) !== 0);

  drawPlan(run, ms);
  const speeds = path.map((point) => point.speed);
  const label = `top ${Math.max(...speeds)}`;
  drawGraph(element("speeds"), path, ms, { values: speeds, above: "accent", below: "accent", label, rival: against ?? [] });
  if (!behind) return;
  const { index, share } = locate(path, ms);
  const gap = behind[index + Math.round(share)];
  Object.assign(element("behind"), { textContent: signed(gap), className: gap > 0 ? "lost" : "gained" });
  drawGraph(element("gaps"), path, ms, { values: behind, above: "bad", below: "good", label: `finish ${signed(behind.at(-1))}` });
}

/** Names the tenth of the run in which the gap grew most, and that in which it shrank most. */
function summarise({ path, behind_ms: behind }) {
  const length = Math.ceil(path.length / 10);
  const stretches = behind.slice(length).map((gap, start) => ({ start, change: gap - behind[start] }));
  stretches.sort((a, b) => b.change - a.change);
  const describe = (verb, { start, change }) =>
    `Most time ${verb}: ${seconds(Math.abs(change))} s, from ${(path[start].ms / 1000).toFixed(1)} to ${(path[start + length].ms / 1000).toFixed(1)} s.`;
  const [worst, best] = [stretches[0], stretches.at(-1)];
  return [worst.change > 0 && describe("lost", worst), best.change < 0 && describe("gained", best)].filter(Boolean).join(" ");
}

function play(run) {
  const length = run.path.at(-1).ms;
  // A link can name a moment, as in #t=4.5.
  const linked = Number.parseFloat(new URLSearchParams(location.hash.slice(1)).get("t"));
  let [ms, lastFrame, request] = [0, 0, null];

  const show = (moment) => draw(run, (ms = Math.max(0, Math.min(moment, length))));
  const frame = (now) => {
    show((ms + (now - (lastFrame || now)) * element("pace").value) % length);
    [lastFrame, request] = [now, requestAnimationFrame(frame)];
  };
  const setPlaying = (playing) => {
    cancelAnimationFrame(request);
    [lastFrame, request] = [0, playing ? requestAnimationFrame(frame) : null];
    element("play").textContent = playing ? "Pause" : "Play";
  };
  const seek = (moment) => {
    setPlaying(false);
    show(moment);
  };

  element("seek").max = length;
  element("seek").oninput = (event) => seek(Number(event.target.value));
  element("play").onclick = () => setPlaying(request === null);
  for (const graph of document.querySelectorAll(".graph canvas")) {
    graph.onpointerdown = graph.onpointermove = (event) => {
      if (event.buttons) seek((event.offsetX / graph.clientWidth) * length);
    };
  }
  window.onresize = matchMedia("(prefers-color-scheme: dark)").onchange = () => show(ms);
  if (run.behind_ms) element("summary").textContent = summarise(run);
  show(linked * 1000 || 0);
  setPlaying(Number.isNaN(linked) && !matchMedia("(prefers-reduced-motion)").matches);
}

try {
  const answer = await fetch(element("viewer").dataset.path);
  const body = await answer.json();
  if (!answer.ok) throw new Error(body.message);
  play(body);
} catch (error) {
  element("summary").textContent = `The replay could not be loaded: ${error.message}`;
}
