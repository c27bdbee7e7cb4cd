import { type Term, termsOf } from "./terms.js";

/** The documents that hold a stem, in order, and how strongly each does, from 0 to 1. */
export interface Postings {
  documents: Int32Array;
  strengths: Float32Array;
}

/** A text of a document, and how many times each of its words counts. */
export interface WeightedText {
  text: string;
  weight: number;
  keepsStopWords?: boolean;
}

/** BM25's `k1` and `b`. */
export interface Bm25Constants {
  saturation: number;
  lengthEffect: number;
}

/** An inverted index of one field. */
export interface Field {
  postings: ReadonlyMap<string, Postings>;
  stemByWord: ReadonlyMap<string, string>;
}

/** After indexing this many characters, the event loop gets a turn. */
const CHARACTERS_PER_TURN = 500_000;

const nextTurn = (): Promise<void> => new Promise((resume) => setTimeout(resume, 0));

/** Indexes one field, given its texts for each document. */
export async function indexField(
  documents: readonly WeightedText[][],
  { saturation, lengthEffect }: Bm25Constants,
): Promise<Field> {
  const known = new Map<string, Term[]>();
  const lists = new Map<string, { holders: number[]; counts: number[] }>();
  const listByTerm = new Map<Term, { holders: number[]; counts: number[] }>();
  const lengths = new Float64Array(documents.length);

  function count(term: Term, document: number, weight: number): void {
    let list = listByTerm.get(term);
    if (!list) {
      list = lists.get(term.stem) ?? { holders: [], counts: [] };
      lists.set(term.stem, list);
      listByTerm.set(term, list);
    }
    const last = list.holders.length - 1;
    if (last >= 0 && list.holders[last] === document) list.counts[last] = (list.counts[last] ?? 0) + weight;
    else {
      list.holders.push(document);
      list.counts.push(weight);
    }
    lengths[document] = (lengths[document] ?? 0) + weight;
  }

  let characters = 0;
  for (const [document, texts] of documents.entries()) {
    for (const { text, weight, keepsStopWords } of texts) {
      for (const term of termsOf(text, known)) {
        if (keepsStopWords || !term.isStopWord) count(term, document, weight);
      }
      characters += text.length;
    }
    if (characters < CHARACTERS_PER_TURN) continue;
    characters = 0;
    await nextTurn();
  }

  const filled = lengths.filter((length) => length > 0);
  const averageLength = filled.reduce((sum, length) => sum + length, 0) / filled.length;
  const damping = lengths.map(
    (length) => saturation * (1 - lengthEffect + (lengthEffect * length) / averageLength),
  );
  const postings = new Map<string, Postings>();
  for (const [stem, { holders, counts }] of lists) {
    const strengths = counts.map((times, at) => times / (times + (damping[holders[at] ?? 0] ?? 0)));
    postings.set(stem, { documents: new Int32Array(holders), strengths: new Float32Array(strengths) });
  }
  return { postings, stemByWord: new Map([...listByTerm.keys()].map(({ word, stem }) => [word, stem])) };
}
