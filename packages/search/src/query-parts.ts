// A request may ask for several things, and the matches for one of them would fill the whole result. So each
// part is also searched alone.
import { bestPositions, highest } from "./scores.js";
import { termsOf } from "./terms.js";

/** Each part costs a pass over the scores and a call of the ranker. */
const MAX_PARTS = 8;
/** Fewer words than this, such as "Thanks!" or the "Dr." before a name, ask for nothing by themselves. */
const MIN_WORDS = 2;
/** The weight of the whole request, relative to a weight of 1 for a document's best part. */
const WHOLE_WEIGHT = 2;
/** Near 0, so that a part with weak keyword matches counts only a little less than one with strong matches. */
const STRENGTH_POWER = 0.1;
const MIN_STRENGTH = 0.05;
/** A part whose strength is below this share of the strongest is likely context, and gets no reserved result. */
const MIN_STRENGTH_FOR_PLACE = 0.2;

const SENTENCE_END = /(?<=[.!?]["')]?)\s|(?<=[。！？；])|[;\n]/u;
const NEXT_STEP = /(?:,| and) (?=(?:then|also|finally|lastly|next|afterwards?|after that|additionally)\b)/iu;
const BOUNDARY = new RegExp(`${SENTENCE_END.source}|${NEXT_STEP.source}`, "iu");
const CONJUNCTION = /,? and |, /iu;

/** The scores of the documents for one part of a request. */
export interface PartScores {
  scores: Float64Array;
  /** The best keyword score for this part. */
  strength: number;
}

const asksForSomething = (text: string): boolean =>
  termsOf(text).filter(({ isStopWord }) => !isStopWord).length >= MIN_WORDS;

/**
 * Splits a sentence such as "open an issue and send a message" into its items. Returns none if an item is a single
 * word, as in "salt and pepper".
 */
function itemsOf(sentence: string): string[] {
  const items = sentence.split(CONJUNCTION);
  return / and /i.test(sentence) && items.every(asksForSomething) ? items : [];
}

/** The sentences and steps of a request, or the items of its only sentence. None, if it has only one part. */
export function partsOf(query: string): string[] {
  const pieces = query.split(BOUNDARY).map((piece) => piece.trim());
  const sentences = [...new Set(pieces)].filter(asksForSomething);
  const parts = sentences.length === 1 ? itemsOf(sentences[0] ?? "") : sentences;
  // A long request has its neighbouring parts joined, so that its end counts as much as its beginning.
  const count = Math.min(parts.length, MAX_PARTS);
  const startOf = (group: number): number => Math.floor((group * parts.length) / count);
  return Array.from({ length: count }, (_, group) =>
    parts.slice(startOf(group), startOf(group + 1)).join(" "),
  );
}

/** Scores each document by the whole request and by its best part, so that each part's best match comes early. */
export function mergeParts(whole: Float64Array, parts: readonly PartScores[]): Float64Array {
  if (parts.length === 0) return whole;
  const merged = new Float64Array(whole.length);
  const strongest = Math.max(...parts.map(({ strength }) => strength)) || 1;
  for (const { scores, strength } of parts) {
    const weight = Math.max(MIN_STRENGTH, strength / strongest) ** STRENGTH_POWER;
    const scale = weight / (highest(scores) || 1);
    for (let at = 0; at < merged.length; at++) {
      const score = scale * (scores[at] ?? 0);
      if (score > (merged[at] ?? 0)) merged[at] = score;
    }
  }
  const scale = WHOLE_WEIGHT / (highest(whole) || 1);
  for (let at = 0; at < merged.length; at++) merged[at] = (merged[at] ?? 0) + scale * (whole[at] ?? 0);
  return merged;
}

/**
 * Returns the positions of the best documents by `merged`, including each part's best match as far as the limit allows.
 * Otherwise five good matches for one part would leave no room for the next.
 */
export function bestForEachPart(merged: Float64Array, parts: readonly PartScores[], limit: number): number[] {
  const overall = bestPositions(merged, limit);
  const strongest = Math.max(...parts.map(({ strength }) => strength));
  const ofParts = parts
    .filter(({ strength }) => strength >= MIN_STRENGTH_FOR_PLACE * strongest)
    .sort((a, b) => b.strength - a.strength)
    .flatMap(({ scores }) => bestPositions(scores, 1));
  const chosen = [...new Set([...overall.slice(0, 1), ...ofParts, ...overall])].slice(0, limit);
  return chosen.sort((a, b) => (merged[b] ?? 0) - (merged[a] ?? 0) || a - b);
}
