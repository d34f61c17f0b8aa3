import assert from "node:assert/strict";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { unpack } from "../../static/viewer/files.js";
import { recent } from "../../static/viewer/track.js";
import { assertNear, track } from "./fixture.js";

const SNAPPED = 16;
const run = track(
  [
    { ms: 0, yaw: 170 },
    { ms: 40, origin: [12, 0, 4], yaw: -170, speed: 300, keys: 17 },
    { ms: 48, origin: [2000, 0, 0], stance: SNAPPED },
    { ms: 88, origin: [2010, 0, 0] },
  ],
  { chargedMs: 100, statuses: [[0, 120, 0, 2], [40, 30, 1, 2]] },
);

test("a pose lies between samples, turns the short way, and never lies within a teleport", () => {
  const { origin, yaw, speed, keys } = run.poseAt(20);
  assertNear([...origin, yaw, speed, keys], [6, 0, 2, 180, 150, 0]);
  assert.deepEqual([run.poseAt(47).origin, run.poseAt(47).keys], [[12, 0, 4], 17]);
  assert.deepEqual([run.poseAt(-5).origin, run.poseAt(999).origin], [[0, 0, 0], [2010, 0, 0]]);
});

test("stepping goes from frame to frame and stops at the ends", () => {
  assert.deepEqual([0, 20.5, 40, 88].map((ms) => run.frameFrom(ms, 1)), [40, 40, 48, 88]);
  assert.deepEqual([0, 40, 40.5, 999].map((ms) => run.frameFrom(ms, -1)), [0, 0, 40, 88]);
});

test("the timer has the ranked time from the finish on, and the status is that of the moment", () => {
  assert.deepEqual([87.9, 88, 500].map((ms) => run.timerAt(ms)), [87, 188, 188]);
  assert.deepEqual([run.statusAt(39), run.statusAt(40)], [{ fps: 120, done: 0, total: 2 }, { fps: 30, done: 1, total: 2 }]);
});

test("an outline keeps the finish and a teleport that it skips", () => {
  assert.deepEqual(track([0, 1, 2, 3].map((ms) => ({ ms, stance: ms === 1 ? SNAPPED : 0 }))).outline(2).map(({ ms, isSnapped }) => [ms, isSnapped]), [
    [0, false],
    [2, true],
    [3, false],
  ]);
});

test("a door makes each step over the frame that follows it, and a train's jump at once", () => {
  const at = (z, yaw = 0) => [[0, 0, 8 * z], [0, yaw, 0]];
  const frames = [[-1000, at(0)], [500, at(20, 16384)], [600, at(3000)], [700, null]];
  const filmed = track([{ ms: 0 }, { ms: 900 }], { things: [{ model: 2, frames }] });
  assert.deepEqual([0, 500, 550, 600].map((ms) => filmed.thingsAt(ms)[0].origin[2]), [0, 0, 10, 3000]);
  assertNear(filmed.thingsAt(550)[0].angles, [0, 45, 0]);
  assert.deepEqual([filmed.thingsAt(-2000), filmed.thingsAt(700), run.thingsAt(0)], [[], [], undefined]);
});

test("a shot is shown only in flight, and a blast only for a while", () => {
  const fired = track([{ ms: 0 }, { ms: 900 }], { flights: [[[100, [0, 0, 0]], [140, [40, 0, 0]]]] });
  assert.deepEqual([99, 120, 140].map((ms) => fired.shotsAt(ms)), [[], [[[0, 0, 0], [20, 0, 0]]], []]);
  assert.deepEqual(recent([[100], [500], [900]], 600, 450), [[500]]);
});

test("a file's parts follow its line of JSON, whatever bytes they hold", async () => {
  const { header, parts } = await unpack(new Blob([gzipSync('{"header":[1],"lengths":[2,0,1]}\n\nab')]));
  assert.deepEqual([header, parts.map((part) => Buffer.from(part).toString())], [[1], ["\na", "", "b"]]);
});
