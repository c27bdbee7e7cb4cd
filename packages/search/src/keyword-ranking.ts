import type { SearchDocument } from "@saddlery/contracts";
import { type Bm25Constants, indexField, type Postings } from "./postings.js";
import { type Term, termsOf } from "./terms.js";
import { createVocabulary } from "./vocabulary.js";

/** The name, description and keywords. Length has little effect, since coverage already favours short ones. */
const SUMMARY: Bm25Constants = { saturation: 2.5, lengthEffect: 0.15 };
const BODY: Bm25Constants = { saturation: +(process.env.BK??1.5), lengthEffect: 0.75 };
// How much a word counts in a name and in a body, where one in a description counts 1.
const NAME_WEIGHT = 2;
const BODY_WEIGHT = +(process.env.BW??0.5);
/** Above 1, because a query is often a whole request in which one rare word carries the topic. */
const RARITY_POWER = 1.1;
/** How many times its score a document gains when the query has all the words of its summary. */
const COVERAGE_BONUS = 4;
/** The different words that one search looks up. */
const MAX_QUERY_WORDS = 256;

/** How well each document matches one text. Both arrays are in the order of the documents. */
export interface KeywordScores {
  scores: Float64Array;
  /** The share of each document's summary that the text has, by rarity, from 0 to 1. */
  coverage: Float64Array;
}

/** Scores the texts of one search, which share the work of looking up their words. */
export type KeywordRanking = (texts: readonly string[]) => KeywordScores[];

/** The documents whose summaries match one word of a query, and what the match is worth in each. */
interface Matches {
  documents: Int32Array;
  values: Float64Array;
}

/** The terms of a text, one for each stem. Stop words count only if it has nothing else. */
function countTerms(text: string): { term: Term; repeats: number }[] {
  const all = termsOf(text);
  const meaningful = all.filter(({ isStopWord }) => !isStopWord);
  const counted = new Map<string, { term: Term; repeats: number }>();
  for (const term of meaningful.length > 0 ? meaningful : all) {
    counted.set(term.stem, { term, repeats: (counted.get(term.stem)?.repeats ?? 0) + 1 });
  }
  return [...counted.values()];
}

function addPostings(scores: Float64Array, { documents, strengths }: Postings, factor: number): void {
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] ?? 0;
    scores[document] = (scores[document] ?? 0) + factor * (strengths[at] ?? 0);
  }
}

function addMatches(scores: Float64Array, { documents, values }: Matches, factor: number): void {
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] ?? 0;
    scores[document] = (scores[document] ?? 0) + factor * (values[at] ?? 0);
  }
}

/**
 * BM25 over stems. In a summary, a query's word also matches its likely misspellings, relatives, compounds and
 * completions. In a body it matches only its own stem, since a long text has a relative of almost any word.
 */
export async function createKeywordRanking(documents: readonly SearchDocument[]): Promise<KeywordRanking> {
  const size = documents.length;
  const summaries = await indexField(
    documents.map(({ name, description, keywords = [] }) => [
      { text: name, weight: NAME_WEIGHT, keepsStopWords: true },
      { text: [description, ...keywords].join("\n"), weight: 1 },
    ]),
    SUMMARY,
  );
  const { postings: bodies } = await indexField(
    documents.map(({ body }) => (body ? [{ text: body, weight: 1 }] : [])),
    BODY,
  );
  const { postings } = summaries;
  const meaningsOf = createVocabulary(summaries.stemByWord);
  const rarity = (holders: number): number =>
    Math.log(1 + (size - holders + 0.5) / (holders + 0.5)) ** RARITY_POWER;

  /** What each summary would score for a query of all its words. */
  const fullScores = new Float64Array(size);
  for (const list of postings.values()) addPostings(fullScores, list, rarity(list.documents.length));

  // Scratch space for `matchesOf`, which leaves `best` all zeros.
  const best = new Float64Array(size);
  const touched = new Int32Array(size);

  /** Each word of the query counts once for a document, by its best match there. */
  function matchesOf(term: Term): Matches {
    // A rare relative of a common word must not outweigh the word itself.
    const ownHolders = postings.get(term.stem)?.documents.length ?? 0;
    let count = 0;
    for (const [stem, weight] of meaningsOf(term)) {
      const list = postings.get(stem);
      if (!list) continue;
      const { documents: holders, strengths } = list;
      const worth = weight * rarity(Math.max(ownHolders, holders.length));
      for (let at = 0; at < holders.length; at++) {
        const document = holders[at] ?? 0;
        const earlier = best[document] ?? 0;
        if (earlier === 0) {
          touched[count] = document;
          count++;
        }
        best[document] = Math.max(earlier, worth * (strengths[at] ?? 0));
      }
    }
    const values = new Float64Array(count);
    for (let at = 0; at < count; at++) {
      const document = touched[at] ?? 0;
      values[at] = best[document] ?? 0;
      best[document] = 0;
    }
    return { documents: touched.slice(0, count), values };
  }

  function score(text: string, lookedUp: Map<string, Matches>): KeywordScores {
    const scores = new Float64Array(size);
    const coverage = new Float64Array(size);
    for (const { term, repeats } of countTerms(text)) {
      if (!lookedUp.has(term.stem) && lookedUp.size >= MAX_QUERY_WORDS) continue;
      const matches = lookedUp.get(term.stem) ?? matchesOf(term);
      lookedUp.set(term.stem, matches);
      const emphasis = Math.sqrt(repeats);
      addMatches(scores, matches, emphasis);
      addMatches(coverage, matches, 1);
      const inBodies = bodies.get(term.stem);
      if (!inBodies) continue;
      // A word that many summaries have does not become rare because few bodies repeat it.
      const holders = Math.max(inBodies.documents.length, postings.get(term.stem)?.documents.length ?? 0);
      addPostings(scores, inBodies, BODY_WEIGHT * emphasis * rarity(holders));
    }
    for (let document = 0; document < size; document++) {
      const matched = coverage[document] ?? 0;
      if (matched === 0) continue;
      const share = Math.min(1, matched / (fullScores[document] ?? 1));
      coverage[document] = share;
      scores[document] = (scores[document] ?? 0) * (1 + COVERAGE_BONUS * share);
    }
    return { scores, coverage };
  }

  return (texts) => {
    const lookedUp = new Map<string, Matches>();
    return texts.map((text) => score(text, lookedUp));
  };
}
