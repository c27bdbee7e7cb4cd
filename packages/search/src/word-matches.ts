// Finds the documents that match one word of a query. A document's summary is its name, description and keywords.
import type { SearchDocument } from "@saddlery/contracts";
import { type Bm25Constants, indexField, type Postings } from "./postings.js";
import type { Term } from "./terms.js";
import { createVocabulary } from "./vocabulary.js";

/** Length has little effect, since coverage already favours short summaries. */
const SUMMARY: Bm25Constants = { saturation: 2.2, lengthEffect: 0.1 };
const BODY: Bm25Constants = { saturation: 1.5, lengthEffect: 0.75 };
/** Names are matched by presence alone, without regard to frequency or length. */
const NAME: Bm25Constants = { saturation: 0, lengthEffect: 0 };
// How much a word counts in a name and in a body, where one in a description counts 1.
const NAME_WEIGHT = 1.5;
const BODY_WEIGHT = 0.7;
/** Above 1, because a query is often a whole request in which one rare word carries the topic. */
const RARITY_POWER = 1.2;

/** Documents, by their positions, and what a match is worth in each. */
export interface Matches {
  documents: Int32Array;
  values: Float32Array;
}

/** Where one word of a query is found. */
export interface WordMatches {
  inSummaries: Matches;
  /** Body matches, only for documents whose summary lacks the word. Otherwise a long body would count it twice. */
  inBodies: Matches;
  inNames: Matches;
}

export interface WordIndex {
  find(term: Term): WordMatches;
  /** What each summary, and each name, would be worth to a query of all its words. */
  summaryTotals: Float64Array;
  nameTotals: Float64Array;
}

const NONE: Postings = { documents: new Int32Array(), strengths: new Float32Array() };

export function addMatches(totals: Float64Array, { documents, values }: Matches, factor: number): void {
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] ?? 0;
    totals[document] = (totals[document] ?? 0) + factor * (values[at] ?? 0);
  }
}

/**
 * BM25 over stems. In a summary, a word also matches its likely misspellings, relatives, compounds and
 * completions. In a body it matches only its own stem, since a long text has a relative of almost any word.
 */
export async function createWordIndex(documents: readonly SearchDocument[]): Promise<WordIndex> {
  const size = documents.length;
  const { postings: summaries, stemByWord } = await indexField(
    documents.map(({ name, description, keywords = [] }) => [
      { text: name, weight: NAME_WEIGHT, keepsStopWords: true },
      { text: [description, ...keywords].join("\n"), weight: 1 },
    ]),
    SUMMARY,
  );
  const { postings: names } = await indexField(
    documents.map(({ name }) => [{ text: name, weight: 1 }]),
    NAME,
  );
  const { postings: bodies } = await indexField(
    documents.map(({ body }) => (body ? [{ text: body, weight: 1 }] : [])),
    BODY,
  );
  const meaningsOf = createVocabulary(stemByWord);

  /**
   * The inverse document frequency. It counts the documents in `list` or the summaries with `stem`, whichever are more,
   * so that a common word does not seem rare through a rare relative or body match.
   */
  function rarity(stem: string, list: Postings): number {
    const holders = Math.max(summaries.get(stem)?.documents.length ?? 0, list.documents.length);
    return Math.log(1 + (size - holders + 0.5) / (holders + 0.5)) ** RARITY_POWER;
  }

  function totalsOf(field: ReadonlyMap<string, Postings>): Float64Array {
    const totals = new Float64Array(size);
    for (const [stem, list] of field)
      addMatches(totals, { documents: list.documents, values: list.strengths }, rarity(stem, list));
    return totals;
  }

  /** Scratch space: each document's best match for the word in hand. */
  const best = new Float32Array(size);

  function noteBest({ documents: holders, strengths }: Postings, worth: number): void {
    for (let at = 0; at < holders.length; at++) {
      const document = holders[at] ?? 0;
      const value = worth * (strengths[at] ?? 0);
      if (value > (best[document] ?? 0)) best[document] = value;
    }
  }

  const scratch: Matches = { documents: new Int32Array(size), values: new Float32Array(size) };
  const copyOfScratch = (count: number): Matches => ({
    documents: scratch.documents.slice(0, count),
    values: scratch.values.slice(0, count),
  });

  function bestMatches(): Matches {
    let count = 0;
    for (let document = 0; document < size; document++) {
      const value = best[document] ?? 0;
      if (value === 0) continue;
      scratch.documents[count] = document;
      scratch.values[count] = value;
      count++;
    }
    return copyOfScratch(count);
  }

  function furtherMatches({ documents: holders, strengths }: Postings, worth: number): Matches {
    let count = 0;
    for (let at = 0; at < holders.length; at++) {
      const document = holders[at] ?? 0;
      if (best[document] !== 0) continue;
      scratch.documents[count] = document;
      scratch.values[count] = worth * (strengths[at] ?? 0);
      count++;
    }
    return copyOfScratch(count);
  }

  function find(term: Term): WordMatches {
    best.fill(0);
    for (const [stem, weight] of meaningsOf(term)) {
      const list = summaries.get(stem) ?? NONE;
      noteBest(list, weight * rarity(term.stem, list));
    }
    const body = bodies.get(term.stem) ?? NONE;
    const name = names.get(term.stem) ?? NONE;
    return {
      inSummaries: bestMatches(),
      inBodies: furtherMatches(body, BODY_WEIGHT * rarity(term.stem, body)),
      inNames: {
        documents: name.documents,
        values: new Float32Array(name.documents.length).fill(rarity(term.stem, name)),
      },
    };
  }

  return { find, summaryTotals: totalsOf(summaries), nameTotals: totalsOf(names) };
}
