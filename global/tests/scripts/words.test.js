import assert from "node:assert/strict";
import test from "node:test";
import { gapAt } from "../../static/viewer/runners.js";
import { signed, summary } from "../../static/viewer/words.js";

const runner = (name, chargedMs, comparison) => ({ name, track: { chargedMs }, comparison });
const stop = { from_ms: 2400, to_ms: 3360, lost_ms: 944 };

test("an estimate is marked on the way, and the finish has the difference of the ranked times", () => {
  const comparison = { path: [0, 1000, 1500].map((ms) => ({ ms })), behind_ms: [0, -100, 400], is_estimate: true };
  assert.deepEqual([500, 1000, 9000].map((ms) => signed(gapAt(comparison, 1000, ms))), ["≈ −0.05", "+0.400", "+0.400"]);
});

test("the summary names a stop, a charge and an estimate", () => {
  const against = (findings, isEstimate, chargedMs = 0) =>
    summary([runner("Ann", chargedMs), runner("Bob", 0, { findings, is_estimate: isEstimate })]);
  assert.equal(against([stop], false), "Most time lost: 0.944 s, from 2.4 to 3.4 s.");
  assert.match(against([{ ...stop, lost_ms: -944 }], true), /^Most time gained: about 0.9 s.*are estimates/);
  assert.equal(against([], false, 3272), "No stretch of the route made a clear difference. Ann was charged 3.272 s for lag, which is added at the finish.");
  assert.equal(summary([runner("Ann", 0)]), "");
});
