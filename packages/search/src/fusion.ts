// Combines a ranker's scores with keyword scores. Which is more reliable differs from query to query, so each is
// weighted by evidence. For keywords, that is how much the query and the best match overlap. For the ranker, it is how
// far its best hit stands out, and whether it favours the keyword matches more than chance would.
import type { SearchHit } from "@saddlery/contracts";
import type { KeywordScores } from "./keyword-ranking.js";
import { bestPositions } from "./scores.js";

/** How many hits a ranker is asked for, at least. */
export const FUSION_DEPTH = 50;
/** The weight of each side with no evidence for it. */
const MIN_KEYWORD_WEIGHT = 0.2;
const MIN_RANKER_WEIGHT = 0.1;
/** How fast the keyword weight grows with the squares of the best match's `coverage` and `shareOfWords`, up to 1. */
const COVERAGE_GAIN = 2;
const WORDS_GAIN = 2.5;
/** The most that agreement and confidence can each add to the ranker's weight. */
const EVIDENCE_WEIGHT = 0.7;
/** How many keyword matches are compared with the ranker's, and the agreement that counts as full. */
const COMPARED_MATCHES = 10;
const FULL_AGREEMENT = 0.2;
/** The lead (see `confidenceOf`) that the best of random scores has, and the lead that counts as full confidence. */
const CHANCE_LEAD = 4;
const FULL_LEAD = 10;

/** A ranker's answer, on a scale that is the same for all rankers. */
export interface Ranking {
  /** Each hit's value from 0 to 1, keyed by its document's position. */
  values: Map<number, number>;
  /** How clearly the ranker's best hit stands out, from 0 to 1. */
  confidence: number;
}

const clamp = (value: number): number => Math.max(0, Math.min(1, value));

/**
 * Rates how far the best hit leads the median, from 0 to 1. `possible` is how many hits there could have been: a ranker
 * that returns fewer than half of them has been selective, and gets full confidence.
 */
function confidenceOf(sorted: readonly SearchHit[], possible: number): number {
  if (sorted.length < possible / 2) return 1;
  const [best = 0, median = 0, lowest = 0] = [0, sorted.length >> 1, -1].map((at) => sorted.at(at)?.score);
  const lead = (best - median) / (median - lowest);
  return Number.isNaN(lead) ? 0 : clamp((lead - CHANCE_LEAD) / (FULL_LEAD - CHANCE_LEAD));
}

/** Half of a hit's value is its score within the range of the scores, and half is its rank. */
export function normaliseHits(
  hits: readonly SearchHit[],
  positions: ReadonlyMap<string, number>,
  depth: number,
): Ranking {
  const sorted = hits
    .filter(({ id, score }) => positions.has(id) && !Number.isNaN(score))
    .sort((a, b) => b.score - a.score)
    .slice(0, depth);
  const lowest = sorted.at(-1)?.score ?? 0;
  const range = (sorted[0]?.score ?? 0) - lowest;
  const hasRange = range > 0 && Number.isFinite(range);
  // Hits with equal scores share the last of their ranks. If all scores are equal, the hits rank in the order given.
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
  return { values, confidence: confidenceOf(sorted, Math.min(depth, positions.size)) };
}

/**
 * Measures how much more the ranker values the best keyword matches than the average of all `size` documents. Earlier
 * matches weigh more.
 */
function agreement(matches: readonly number[], values: Ranking["values"], size: number): number {
  if (matches.length === 0) return 1;
  let sum = 0;
  let weights = 0;
  for (const [at, position] of matches.entries()) {
    sum += (values.get(position) ?? 0) / (at + 1);
    weights += 1 / (at + 1);
  }
  const byChance = [...values.values()].reduce((total, value) => total + value, 0) / size;
  return sum / weights - byChance;
}

/** Combines the keyword scores and the ranker's values for one text into one score for each document. */
export function fuse(keywords: KeywordScores, { values, confidence }: Ranking): Float64Array {
  const { scores, coverage, shareOfWords } = keywords;
  const matches = bestPositions(scores, COMPARED_MATCHES);
  const [best = 0] = matches;
  const fit = COVERAGE_GAIN * (coverage[best] ?? 0) ** 2 + WORDS_GAIN * shareOfWords(best) ** 2;
  const keywordWeight = clamp(MIN_KEYWORD_WEIGHT + fit);
  const trust = clamp(agreement(matches, values, scores.length) / FULL_AGREEMENT);
  const rankerWeight = MIN_RANKER_WEIGHT + EVIDENCE_WEIGHT * (trust + confidence);
  const scale = keywordWeight / (scores[best] || 1);
  const fused = scores.map((score) => score * scale);
  for (const [position, value] of values) fused[position] = (fused[position] ?? 0) + rankerWeight * value;
  return fused;
}
