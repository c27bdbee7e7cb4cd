import { editDistance } from "./spelling.js";
import type { Term } from "./terms.js";

// How much a near match counts, where the word itself counts 1.
const RELATED_WEIGHT = 0.7;
const PART_WEIGHT = 0.4;
const PREFIX_WEIGHT = 0.3;
const TYPO_WEIGHT = 0.25;

/** The least share of trigrams that two words must have in common to count as related. */
const MIN_OVERLAP = 0.4;
const MAX_RELATED = 24;
const MAX_COMPLETIONS = 64;
const MAX_WORD_LENGTH = 64;
const MAX_REMEMBERED_WORDS = 1000;
/** Shorter words have too few trigrams to compare, and match only as prefixes. */
const MIN_FUZZY_LENGTH = 4;

/** A word of the index, and how closely it matches a word of the query, from 0 to 1. */
interface NearMatch {
  word: string;
  weight: number;
}

function trigrams(word: string): string[] {
  const padded = `^${word}$`;
  return [...new Set(Array.from({ length: word.length }, (_, index) => padded.slice(index, index + 3)))];
}

/** One bit for each character that a word has. An edit changes two bits at most. */
function characterMask(word: string): number {
  let mask = 0;
  for (let at = 0; at < word.length; at++) mask |= 1 << (word.charCodeAt(at) % 32);
  return mask;
}

function hasMoreBitsThan(mask: number, limit: number): boolean {
  let rest = mask;
  for (let removed = 0; removed < limit; removed++) rest &= rest - 1;
  return rest !== 0;
}

/** The shortest of the sorted `words` that begin with `prefix`. */
function completions(prefix: string, words: readonly string[]): NearMatch[] {
  let start = 0;
  let end = words.length;
  while (start < end) {
    const middle = (start + end) >> 1;
    if ((words[middle] ?? "") < prefix) start = middle + 1;
    else end = middle;
  }
  while (words[end]?.startsWith(prefix)) end++;
  return words
    .slice(start, end)
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_COMPLETIONS)
    .map((word) => ({ word, weight: PREFIX_WEIGHT }));
}

/** Returns the word with each adjacent pair of letters swapped. In a short word, such a typo spoils every trigram. */
function swaps(word: string): NearMatch[] {
  return [...word.slice(1)].map((next, at) => ({
    word: word.slice(0, at) + next + word[at] + word.slice(at + 2),
    weight: TYPO_WEIGHT,
  }));
}

/** Finds the words that share trigrams with a term: relatives, compounds and, if `isUnknown`, corrections. */
function createTrigramSearch(words: readonly string[]): (term: Term, isUnknown: boolean) => NearMatch[] {
  const lists = new Map<string, number[]>();
  for (const [index, word] of words.entries()) {
    for (const trigram of trigrams(word)) {
      const list = lists.get(trigram) ?? [];
      list.push(index);
      lists.set(trigram, list);
    }
  }
  const wordsByTrigram = new Map([...lists].map(([trigram, list]) => [trigram, new Int32Array(list)]));
  const lengths = Uint8Array.from(words, (word) => word.length);
  const masks = Int32Array.from(words, characterMask);
  // Scratch space. `shared` is all zeros between searches.
  const shared = new Uint8Array(words.length);
  const candidates = new Int32Array(words.length);

  /** Counts in `shared` the trigrams that each word has in common with this one, and lists those that have any. */
  function candidatesFor(word: string): Int32Array {
    let count = 0;
    for (const trigram of trigrams(word)) {
      const list = wordsByTrigram.get(trigram);
      if (!list) continue;
      for (let at = 0; at < list.length; at++) {
        const index = list[at] ?? 0;
        const earlier = shared[index] ?? 0;
        shared[index] = earlier + 1;
        if (earlier > 0) continue;
        candidates[count] = index;
        count++;
      }
    }
    return candidates.subarray(0, count);
  }

  return ({ word, stem }, isUnknown) => {
    const needed = Math.max(1, Math.min(stem.length - 2, Math.floor(word.length / 4)));
    const tolerance = word.length >= 8 ? 2 : 1;
    const mask = characterMask(word);
    const stemMask = characterMask(stem);
    // Names often run words together, as `airquality` does.
    const isCompound = (index: number): boolean =>
      stem.length >= 4 && (stemMask & ~(masks[index] ?? 0)) === 0 && (words[index] ?? "").includes(stem);
    const isCorrection = (index: number): boolean =>
      isUnknown &&
      Math.abs((lengths[index] ?? 0) - word.length) <= tolerance &&
      !hasMoreBitsThan(mask & ~(masks[index] ?? 0), tolerance) &&
      !hasMoreBitsThan(~mask & (masks[index] ?? 0), tolerance) &&
      editDistance(word, words[index] ?? "", tolerance) <= tolerance;

    // Only the best few are kept, in order, since a common word has thousands of relatives.
    const kept: NearMatch[] = [];
    let cutOff = 0;
    const found = candidatesFor(word);
    for (let at = 0; at < found.length; at++) {
      const index = found[at] ?? 0;
      const count = shared[index] ?? 0;
      shared[index] = 0;
      if (count < needed) continue;
      const overlap = (2 * count) / ((lengths[index] ?? 0) + word.length);
      let weight = overlap >= MIN_OVERLAP ? RELATED_WEIGHT * overlap * overlap : 0;
      const toBeat = Math.max(weight, cutOff);
      if (toBeat < PART_WEIGHT && isCompound(index)) weight = PART_WEIGHT;
      else if (toBeat < TYPO_WEIGHT && isCorrection(index)) weight = TYPO_WEIGHT;
      if (weight <= cutOff) continue;
      const place = kept.findLastIndex((other) => other.weight >= weight) + 1;
      kept.splice(place, 0, { word: words[index] ?? "", weight });
      if (kept.length > MAX_RELATED) kept.pop();
      cutOff = kept[MAX_RELATED - 1]?.weight ?? 0;
    }
    return kept;
  };
}

/** Given the words of an index and their stems, finds for a query's term the stems that it may mean, with weights. */
export function createVocabulary(
  stemByWord: ReadonlyMap<string, string>,
): (term: Term) => ReadonlyMap<string, number> {
  const stems = new Set(stemByWord.values());
  const words = [...stemByWord.keys()]
    .filter((word) => word.length >= 3 && word.length <= MAX_WORD_LENGTH)
    .sort();
  const relativesOf = createTrigramSearch(words);

  function nearMatches(term: Term, isUnknown: boolean): NearMatch[] {
    const { word } = term;
    if (word.length < 2 || word.length > MAX_WORD_LENGTH) return [];
    // Two letters are a prefix of too many words, so complete them only if they are not in the index themselves.
    if (word.length < MIN_FUZZY_LENGTH) return word.length > 2 || isUnknown ? completions(word, words) : [];
    const swapped = isUnknown && word.length < 6 ? swaps(word) : [];
    return [...swapped, ...(isUnknown ? completions(word, words) : []), ...relativesOf(term, isUnknown)];
  }

  function meaningsOf(term: Term): Map<string, number> {
    const weights = new Map<string, number>();
    const isUnknown = !stems.has(term.stem);
    if (!isUnknown) weights.set(term.stem, 1);
    for (const { word, weight } of nearMatches(term, isUnknown)) {
      const stem = stemByWord.get(word);
      if (stem !== undefined) weights.set(stem, Math.max(weight, weights.get(stem) ?? 0));
    }
    return weights;
  }

  // Finding relatives is the largest cost of a query, and queries share most of their words.
  const remembered = new Map<string, Map<string, number>>();
  return (term) => {
    const meanings = remembered.get(term.word) ?? meaningsOf(term);
    if (remembered.size >= MAX_REMEMBERED_WORDS) remembered.clear();
    remembered.set(term.word, meanings);
    return meanings;
  };
}
