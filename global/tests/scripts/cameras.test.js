import assert from "node:assert/strict";
import test from "node:test";
import { Cameras } from "../../static/viewer/cameras.js";
import { readLink, writeLink } from "../../static/viewer/link.js";
import { Playhead } from "../../static/viewer/playhead.js";
import { onScreen, placement, projection } from "../../static/viewer/space.js";
import { Walls } from "../../static/viewer/walls.js";
import { assertNear, track } from "./fixture.js";

const run = track([{ ms: 0 }, { ms: 5000, origin: [0, 3000, 0], yaw: 90, stance: 18 }]);
const open = (_from, _way, most) => most;

/** A wall at x = -60 that faces the origin. */
const walls = (material) =>
  new Walls({
    batches: [{ model: 0, material: 0, faces: 1 }],
    materials: [material],
    vertices: new Float32Array([[-99, -99], [-99, 99], [99, 99], [99, -99]].flatMap(([y, z]) => [-60, y, z, 0, 0, 0, 0])),
    cornerCounts: new Uint32Array([4]),
  });

test("a screen of 4 by 3 sees 90 degrees, with the player's left on its left", () => {
  const matrix = projection({ eye: [10, 10, 0], pitch: 0, yaw: 90 }, 4 / 3);
  assertNear(onScreen(matrix, [-40, 110, 37.5]), [0.25, 0.25]);
  assert.equal(onScreen(matrix, [10, -100, 0]), undefined);
  assertNear(placement([1, 2, 3], [90, 90, 0]), [0, 0, -1, 0, -1, 0, 0, 0, 0, 1, 0, 0, 1, 2, 3, 1]);
});

test("the first person's eyes are lower when ducked", () => {
  const cameras = Object.assign(new Cameras([run]), { mode: "eyes" });
  assert.deepEqual([0, 5000].map((ms) => cameras.viewAt(ms, open).eye), [[0, 0, 22], [0, 3000, -2]]);
});

test("the chase camera stays in front of a wall, but not of glass or of a wall's back", () => {
  const [stone, glass] = [1, 0.33].map((opacity) => walls({ kind: "solid", opacity }));
  const eye = (map) => new Cameras([run]).viewAt(0, map.clearance.bind(map)).eye[0];
  assert(eye(stone) > -60 && eye(stone) < -40 && eye(glass) < -140);
  assert.deepEqual([stone.clearance([-90, 0, 0], [1, 0, 0], 500), stone.clearance([0, 120, 0], [-1, 0, 0], 500)], [500, 500]);
});

test("the free camera begins with the whole run in view, and flies where it looks", () => {
  const cameras = Object.assign(new Cameras([run]), { mode: "free" });
  assert([[0, 0, 0], [0, 3000, 0]].every((point) => onScreen(projection(cameras.viewAt(0, open), 1), point)));
  cameras.restore({ view: { eye: [0, 0, 0], pitch: 0, yaw: 0 }, followed: 7 });
  cameras.turn(90, 0);
  cameras.thrust = [1, 0, 0];
  cameras.fly(100);
  assertNear([...cameras.free.eye, cameras.followed], [0, -90, 0, 0]);
});

test("a link brings back its moment and camera, and what it cannot read is left out", () => {
  const link = { ms: 4321, mode: "free", followed: 2, view: { eye: [1.5, -20, 64], pitch: 10, yaw: -90 } };
  assert.deepEqual(readLink(writeLink(link)), link);
  assert.equal(readLink("#t=4.5").ms, 4500);
  assert.deepEqual(Object.values(readLink("#t=soon&camera=x&follow=1.5&view=1,2,a,4,5")).filter((value) => value !== undefined), []);
});

test("playing goes at its pace, rests at the finish and begins again", () => {
  const playhead = Object.assign(new Playhead(1000), { pace: 0.25, isPlaying: true });
  assert.deepEqual([400, 9000, 1000, 1000].map((elapsed) => (playhead.advance(elapsed), playhead.ms)), [100, 1000, 1000, 0]);
});
