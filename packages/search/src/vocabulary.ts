import { editDistance } from "./spelling.js";
import type { Term } from "./terms.js";

// How much a near match counts, where the word itself counts 1.
const RELATED_WEIGHT = 0.7;
const PART_WEIGHT = 0.4;
const TYPO_WEIGHT = 0.25;

/** The share of trigrams from which two words count as related. */
const MIN_OVERLAP = 0.4;
const MAX_RELATED = 24;
const MAX_WORD_LENGTH = 64;

function trigrams(word: string): string[] {
  const padded = `^${word}$`;
  return [...new Set(Array.from({ length: word.length }, (_, index) => padded.slice(index, index + 3)))];
}

/** How much a word of the index says about a word of the query that it does not share a stem with, from 0 to 1. */
function likeness(term: Term, word: string, overlap: number, isUnknown: boolean): number {
  const tolerance = term.word.length >= 8 ? 2 : 1;
  return Math.max(
    overlap >= MIN_OVERLAP ? RELATED_WEIGHT * overlap * overlap : 0,
    // Names often run words together, as `airquality` does.
    term.stem.length >= 4 && word.includes(term.stem) ? PART_WEIGHT : 0,
    isUnknown && editDistance(term.word, word, tolerance) <= tolerance ? TYPO_WEIGHT : 0,
  );
}

/** Given the words of an index and their stems, finds for a query's term the stems that it may mean, with weights. */
export function createVocabulary(
  stemByWord: ReadonlyMap<string, string>,
): (term: Term) => Map<string, number> {
  const stems = new Set(stemByWord.values());
  const words = [...stemByWord.keys()].filter((word) => word.length >= 3 && word.length <= MAX_WORD_LENGTH);
  const wordsByTrigram = new Map<string, number[]>();
  words.forEach((word, index) => {
    for (const trigram of trigrams(word)) {
      if (!wordsByTrigram.get(trigram)?.push(index)) wordsByTrigram.set(trigram, [index]);
    }
  });

  return (term) => {
    const weights = new Map<string, number>();
    const isUnknown = !stems.has(term.stem);
    if (!isUnknown) weights.set(term.stem, 1);
    if (term.word.length < 4 || term.word.length > MAX_WORD_LENGTH) return weights;

    const shared = new Uint8Array(words.length);
    const candidates: number[] = [];
    // A swap in a short word spoils all of its trigrams, so the swapped forms bring candidates too.
    const swapped =
      isUnknown && term.word.length < 6
        ? [...term.word.slice(1)].map(
            (next, at) => term.word.slice(0, at) + next + term.word[at] + term.word.slice(at + 2),
          )
        : [];
    for (const word of swapped)
      if (stemByWord.has(word)) weights.set(stemByWord.get(word) ?? word, TYPO_WEIGHT);
    for (const trigram of trigrams(term.word)) {
      for (const index of wordsByTrigram.get(trigram) ?? []) {
        if (!shared[index]) candidates.push(index);
        shared[index] = (shared[index] ?? 0) + 1;
      }
    }
    const needed = Math.max(1, Math.min(term.stem.length - 2, Math.floor(term.word.length / 4)));
    const related: { index: number; weight: number }[] = [];
    for (const index of candidates) {
      const count = shared[index] ?? 0;
      const word = count < needed ? undefined : words[index];
      const weight = word
        ? likeness(term, word, (2 * count) / (word.length + term.word.length), isUnknown)
        : 0;
      // Only the best few are kept, in order, since a common word has thousands of relatives.
      if (weight <= (related[MAX_RELATED - 1]?.weight ?? 0)) continue;
      related.splice(related.findLastIndex((other) => other.weight >= weight) + 1, 0, { index, weight });
      if (related.length > MAX_RELATED) related.pop();
    }
    for (const { index, weight } of related) {
      const stem = stemByWord.get(words[index] ?? "") ?? "";
      weights.set(stem, Math.max(weight, weights.get(stem) ?? 0));
    }
    return weights;
  };
}
