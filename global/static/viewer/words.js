// Times and findings as people read them.

/** @param {number} ms */
export const seconds = (ms, digits = 3) => (ms / 1000).toFixed(digits);

/**
 * An estimate has a sign that says so, and one digit less.
 * @param {{ gap: number, isEstimate: boolean }} gap
 */
export const signed = ({ gap, isEstimate }) =>
  `${isEstimate ? "≈ " : ""}${gap < 0 ? "−" : "+"}${seconds(Math.abs(gap), isEstimate ? 2 : 3)}`;

/**
 * Where the page's run lost and gained against the first of the others, and what was charged to any.
 * @param {{ name: string, track: { chargedMs: number }, comparison?: import("./runners.js").Comparison }[]} runners
 */
export function summary(runners) {
  const { findings = [], is_estimate: isEstimate = false } = runners[1]?.comparison ?? {};
  const sentences = findings.map(({ from_ms: from, to_ms: to, lost_ms: lost }) => {
    const amount = isEstimate ? `about ${seconds(Math.abs(lost), 1)}` : seconds(Math.abs(lost));
    return `Most time ${lost > 0 ? "lost" : "gained"}: ${amount} s, from ${seconds(from, 1)} to ${seconds(to, 1)} s.`;
  });
  if (runners.length > 1 && findings.length === 0) sentences.push("No stretch of the route made a clear difference.");
  for (const { name, track } of runners.filter(({ track }) => track.chargedMs > 0)) {
    sentences.push(`${name} was charged ${seconds(track.chargedMs)} s for lag, which is added at the finish.`);
  }
  if (runners.some(({ comparison }) => comparison?.is_estimate)) {
    sentences.push("Gaps marked ≈ are estimates, because an imported replay has only ten frames a second and no finish.");
  }
  return sentences.join(" ");
}
