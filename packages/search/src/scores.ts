// Scores are kept in arrays, in the order of the documents. Zero is no match.

export function highest(scores: Float64Array): number {
  let top = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score > top) top = score;
  }
  return top;
}

/** The positions of the best matches, best first. Of equal scores, the earlier comes first. */
export function bestPositions(scores: Float64Array, limit: number): number[] {
  const best: number[] = [];
  let cutOff = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score <= cutOff) continue;
    const place = best.findLastIndex((other) => (scores[other] ?? 0) >= score) + 1;
    best.splice(place, 0, at);
    if (best.length > limit) best.pop();
    const last = best[limit - 1];
    if (last !== undefined) cutOff = scores[last] ?? 0;
  }
  return best;
}
