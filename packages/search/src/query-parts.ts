// A request may ask for several things, and the matches for one of them would fill the whole result. So each
// part is also searched alone.
import { highest } from "./scores.js";
import { termsOf } from "./terms.js";

/** Each part costs a pass over the scores and a call of the ranker. */
const MAX_PARTS = 8;
/** Fewer words than this, such as "Thanks!" or the "Dr." before a name, ask for nothing by themselves. */
const MIN_WORDS = 2;
/** How much the whole request counts, where a document's best part counts 1. */
const WHOLE_WEIGHT = +(process.env.WW??0.5);
/** Near 0, so that a part with weak keyword matches counts only a little less than one with strong matches. */
const STRENGTH_POWER = +(process.env.SP??0.1);
const MIN_STRENGTH = 0.05;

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

/** The items of "open an issue and send a message". None for "salt and pepper", where an item is one word. */
function itemsOf(sentence: string): string[] {
  const items = sentence.split(CONJUNCTION);
  return process.env.AND && / and /i.test(sentence) && items.every(asksForSomething) ? items : [];
}

/** The sentences and steps of a request, or the items of its only sentence. None, if it has only one part. */
export function partsOf(query: string): string[] {
  const pieces = query.split(BOUNDARY).map((piece) => piece.trim());
  const sentences = [...new Set(pieces)].filter(asksForSomething);
  const parts = sentences.length === 1 ? itemsOf(sentences[0] ?? "") : sentences;
  // A long request has its neighbouring parts joined, so that its end counts as much as its beginning.
  const count = Math.min(parts.length, MAX_PARTS);
  const startOf = (group: number): number => Math.floor((group * parts.length) / count);
  return Array.from({ length: count }, (_, group) => parts.slice(startOf(group), startOf(group + 1)).join(" "));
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
