import type { SearchDocument, SearchHit } from "@saddlery/contracts";
import { type Term, termsOf } from "./terms.js";
import { createVocabulary } from "./vocabulary.js";

// BM25's two constants, and how many words of a description one word of a name counts for.
const SATURATION = 1.8;
const LENGTH_EFFECT = 0.4;
const NAME_WEIGHT = 2;
/** Above 1, because a query is often a whole request in which one rare word carries the topic. */
const RARITY_POWER = 1.2;
const MAX_QUERY_TERMS = 256;

interface Postings {
  documents: number[];
  counts: number[];
}

/** BM25 over stems, in which a query's word also matches its likely misspellings, relatives and compounds. */
export function createKeywordRanking(
  documents: readonly SearchDocument[],
): (query: string, limit: number) => SearchHit[] {
  const postings = new Map<string, Postings>();
  const stemByWord = new Map<string, string>();
  const known = new Map<string, Term[]>();
  const lengths = documents.map(({ name, description, keywords = [] }, index) => {
    let length = 0;
    const add = (text: string, weight: number, keepsStopWords: boolean): void => {
      for (const { word, stem, isStopWord } of termsOf(text, known)) {
        if (isStopWord && !keepsStopWords) continue;
        const list = postings.get(stem) ?? { documents: [], counts: [] };
        if (list.documents.length === 0) postings.set(stem, list);
        if (list.documents.at(-1) === index) list.counts.push((list.counts.pop() ?? 0) + weight);
        else {
          list.documents.push(index);
          list.counts.push(weight);
        }
        stemByWord.set(word, stem);
        length += weight;
      }
    };
    add(name, NAME_WEIGHT, true);
    add([description, ...keywords].join("\n"), 1, false);
    return length;
  });
  const averageLength = lengths.reduce((sum, length) => sum + length, 0) / documents.length || 1;
  const damping = Float64Array.from(
    lengths,
    (length) => SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / averageLength),
  );
  const meanings = createVocabulary(stemByWord);
  const best = new Float64Array(documents.length);

  /** Each word of the query counts once for a document, by its best match there. */
  function addTerm(term: Term, repeats: number, scores: Float64Array): void {
    best.fill(0);
    const lists = [...meanings(term)].flatMap(([stem, weight]) => {
      const list = postings.get(stem);
      return list ? [{ ...list, weight }] : [];
    });
    // A rare relative of a common word must not outweigh the word itself.
    const own = postings.get(term.stem)?.documents.length ?? 0;
    const emphasis = Math.sqrt(repeats);
    for (const { documents: holders, counts, weight } of lists) {
      const frequency = Math.max(own, holders.length);
      const rarity = Math.log(1 + (documents.length - frequency + 0.5) / (frequency + 0.5)) ** RARITY_POWER;
      const worth = emphasis * weight * rarity;
      for (let at = 0; at < holders.length; at++) {
        const index = holders[at] ?? 0;
        const count = counts[at] ?? 0;
        const value = (worth * count) / (count + (damping[index] ?? 0));
        const earlier = best[index] ?? 0;
        if (value <= earlier) continue;
        best[index] = value;
        scores[index] = (scores[index] ?? 0) + value - earlier;
      }
    }
  }

  return (query, limit) => {
    const all = termsOf(query);
    const meaningful = all.filter(({ isStopWord }) => !isStopWord);
    const terms = (meaningful.length > 0 ? meaningful : all).slice(0, MAX_QUERY_TERMS);
    const scores = new Float64Array(documents.length);
    for (const term of new Map(terms.map((item) => [item.stem, item])).values()) {
      addTerm(term, terms.filter(({ stem }) => stem === term.stem).length, scores);
    }
    const hits: SearchHit[] = [];
    for (let index = 0, cutOff = 0; index < scores.length; index++) {
      const score = scores[index] ?? 0;
      if (score <= cutOff) continue;
      hits.splice(hits.findLastIndex((hit) => hit.score >= score) + 1, 0, {
        id: documents[index]?.id ?? "",
        score,
      });
      if (hits.length > limit) hits.pop();
      cutOff = hits[limit - 1]?.score ?? 0;
    }
    return hits;
  };
}
