import type { SearchDocument } from "@saddlery/contracts";
import { type Term, termsOf } from "./terms.js";
import { addMatches, createWordIndex, type WordMatches } from "./word-matches.js";

// The bonuses, as multiples of a document's score, for a query that has all the words of its summary or of its name.
const SUMMARY_BONUS = 2.5;
const NAME_BONUS = 1;
/** Filler words that occur in any request. They can still name a tool, so they are down-weighted but not ignored. */
const REQUEST_WORDS: ReadonlySet<string> = new Set(
  `hi hey hello thanks thank help assist assistance need needs want wants like looking wondering interested trying
  possible able tell know give provide let really specific specifically currently`.split(/\s+/),
);
const REQUEST_WORD_WEIGHT = 0.3;
/** The most distinct words that one search looks up. */
const MAX_QUERY_WORDS = 256;

/** How well each document matches one text. Both arrays are in the order of the documents. */
export interface KeywordScores {
  scores: Float64Array;
  /** The share of each document's summary that the text matches, weighted by word rarity, from 0 to 1. */
  coverage: Float64Array;
  /** The share of the text's words that match one document's summary, from 0 to 1. */
  shareOfWords(position: number): number;
}

/** Scores the texts of one search, which share the work of looking up their words. */
export type KeywordRanking = (texts: readonly string[]) => KeywordScores[];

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

/** Creates a ranking that sums the matches of a query's words, and favours documents that the query mostly covers. */
export async function createKeywordRanking(documents: readonly SearchDocument[]): Promise<KeywordRanking> {
  const size = documents.length;
  const { find, summaryTotals, nameTotals } = await createWordIndex(documents);
  const matchedOfName = new Float64Array(size);

  function score(text: string, lookedUp: Map<string, WordMatches>): KeywordScores {
    const scores = new Float64Array(size);
    const coverage = new Float64Array(size);
    const words: WordMatches[] = [];
    matchedOfName.fill(0);
    for (const { term, repeats } of countTerms(text)) {
      if (!lookedUp.has(term.stem) && lookedUp.size >= MAX_QUERY_WORDS) continue;
      const matches = lookedUp.get(term.stem) ?? find(term);
      lookedUp.set(term.stem, matches);
      words.push(matches);
      const emphasis = Math.sqrt(repeats) * (REQUEST_WORDS.has(term.word) ? REQUEST_WORD_WEIGHT : 1);
      addMatches(scores, matches.inSummaries, emphasis);
      addMatches(scores, matches.inBodies, emphasis);
      addMatches(coverage, matches.inSummaries, 1);
      addMatches(matchedOfName, matches.inNames, 1);
    }
    for (let document = 0; document < size; document++) {
      const matched = coverage[document] ?? 0;
      if (matched === 0) continue;
      const ofSummary = Math.min(1, matched / (summaryTotals[document] ?? 1));
      const ofName = (matchedOfName[document] ?? 0) / (nameTotals[document] || 1);
      // Squared, since half of a name, such as the `get` of `get_weather`, says little.
      const bonus = SUMMARY_BONUS * ofSummary + NAME_BONUS * ofName * ofName;
      coverage[document] = ofSummary;
      scores[document] = (scores[document] ?? 0) * (1 + bonus);
    }
    const shareOfWords = (position: number): number =>
      words.filter(({ inSummaries }) => inSummaries.documents.includes(position)).length /
      (words.length || 1);
    return { scores, coverage, shareOfWords };
  }

  return (texts) => {
    const lookedUp = new Map<string, WordMatches>();
    return texts.map((text) => score(text, lookedUp));
  };
}
