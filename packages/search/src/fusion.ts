// Combines a ranker with keywords. Which of the two knows better differs from query to query, so each is
// weighted by the evidence for it: keywords by how fully their best match is spelled out in the query, and the
// ranker by whether it recognises the keywords' best matches at all.
import type { SearchHit } from "@saddlery/contracts";
import type { KeywordScores } from "./keyword-ranking.js";
import { bestPositions } from "./scores.js";

/** How many hits a ranker is asked for, at least. */
export const FUSION_DEPTH = 50;
/** The weight of either side with no evidence for it. The most is 1. */
const MIN_WEIGHT = 0.3;
/** How fast the keywords' weight grows with the square of their best match's coverage. */
const COVERAGE_GAIN = 4;
/** How many keyword matches are compared with the ranker's, and the agreement from which it has its full weight. */
const COMPARED_MATCHES = 10;
const FULL_AGREEMENT = 0.2;

/**
 * A ranker's hits as values from 0 to 1, by the documents' positions. Half of a value is the hit's score within
 * the range of the scores, and half is its rank, which means the same on every scale.
 */
export function normaliseHits(
  hits: readonly SearchHit[],
  positions: ReadonlyMap<string, number>,
  depth: number,
): Map<number, number> {
  const sorted = hits
    .filter(({ id, score }) => positions.has(id) && !Number.isNaN(score))
    .sort((a, b) => b.score - a.score)
    .slice(0, depth);
  const lowest = sorted.at(-1)?.score ?? 0;
  const range = (sorted[0]?.score ?? 0) - lowest;
  const hasRange = range > 0 && Number.isFinite(range);
  // Hits with equal scores share the last of their ranks. If all are equal, their order is all there is.
  const rankByScore = new Map(sorted.map(({ score }, at) => [score, at + 1]));
  const endOfScale = Math.log(Math.max(FUSION_DEPTH, sorted.length) + 1);
  const values = new Map<number, number>();
  for (const [at, { id, score }] of sorted.entries()) {
    const position = positions.get(id) ?? 0;
    if (values.has(position)) continue;
    const rank = hasRange ? (rankByScore.get(score) ?? 1) : at + 1;
    const byRank = 1 - Math.log(rank) / endOfScale;
    const byScore = hasRange ? (score - lowest) / range : byRank;
    values.set(position, (byRank + byScore) / 2);
  }
  return values;
}

/** The mean value that the ranker gives to the keywords' best matches, of which the first count most. */
function agreement(matches: readonly number[], ranked: ReadonlyMap<number, number>): number {
  let sum = 0;
  let weights = 0;
  for (const [at, position] of matches.entries()) {
    sum += (ranked.get(position) ?? 0) / (at + 1);
    weights += 1 / (at + 1);
  }
  return weights > 0 ? sum / weights : 1;
}

/** The scores for one text, from its keyword scores and the result of `normaliseHits`. */
export function fuse({ scores, coverage }: KeywordScores, ranked: ReadonlyMap<number, number>): Float64Array {
  const matches = bestPositions(scores, COMPARED_MATCHES);
  const [best = 0] = matches;
  const keywordWeight = Math.min(1, MIN_WEIGHT + COVERAGE_GAIN * (coverage[best] ?? 0) ** 2);
  const trust = Math.min(1, agreement(matches, ranked) / FULL_AGREEMENT);
  const rankerWeight = MIN_WEIGHT + (1 - MIN_WEIGHT) * trust;
  const scale = keywordWeight / (scores[best] || 1);
  const fused = scores.map((score) => score * scale);
  for (const [position, value] of ranked) fused[position] = (fused[position] ?? 0) + rankerWeight * value;
  return fused;
}
