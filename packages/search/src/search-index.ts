import {
  compareText,
  type Diagnostic,
  errorMessage,
  type Ranker,
  type SearchDocument,
  type SearchHit,
} from "@saddlery/contracts";
import { createKeywordRanking } from "./keyword-ranking.js";
import { nameKey } from "./spelling.js";

/** Reciprocal rank fusion: its usual constant, and how far down each ranking it looks. */
const FUSION_CONSTANT = 60;
const FUSION_DEPTH = 50;

/** How an index ranks. */
export interface IndexOptions {
  /** Fused with the built-in ranking, by reciprocal rank. */
  ranker?: Ranker;
  /** Hears of a ranker that failed. The built-in ranking then answers alone. */
  onDiagnostic?(diagnostic: Diagnostic): void;
}

/** Ranked search over a fixed set of documents. */
export interface SearchIndex {
  /**
   * The best matches first, and a document whose name is the query before all. Default `limit`: 5.
   * `onDiagnostic` takes the place of the index's own, for callers that share an index.
   */
  search(
    query: string,
    options?: { limit?: number; signal?: AbortSignal; onDiagnostic?(diagnostic: Diagnostic): void },
  ): Promise<SearchHit[]>;
}

function fuse(rankings: SearchHit[][]): SearchHit[] {
  const scores = new Map<string, number>();
  for (const ranking of rankings) {
    for (const [rank, { id }] of ranking.entries())
      scores.set(id, (scores.get(id) ?? 0) + 1 / (FUSION_CONSTANT + rank + 1));
  }
  return [...scores].map(([id, score]) => ({ id, score })).sort((a, b) => b.score - a.score);
}

/** Indexes documents, at the first search. Ties go by id, so the order of `input` never shows. */
export function createIndex(input: readonly SearchDocument[], options: IndexOptions = {}): SearchIndex {
  const { ranker } = options;
  const documents = input.toSorted((a, b) => compareText(a.id, b.id));
  const ids = new Set(documents.map(({ id }) => id));
  const keys = documents.map(({ name }) => nameKey(name));
  let byKeywords: ReturnType<typeof createKeywordRanking> | undefined;

  async function rank(
    query: string,
    limit: number,
    signal: AbortSignal | undefined,
    onDiagnostic: IndexOptions["onDiagnostic"],
  ): Promise<SearchHit[]> {
    byKeywords ??= createKeywordRanking(documents);
    if (!ranker) return byKeywords(query, limit);
    const depth = Math.max(limit, FUSION_DEPTH);
    try {
      const theirs = (await ranker.rank(query, documents, { limit: depth, signal })).filter(({ id }) =>
        ids.has(id),
      );
      return fuse([byKeywords(query, depth), theirs.sort((a, b) => b.score - a.score)]);
    } catch (error) {
      signal?.throwIfAborted();
      onDiagnostic?.({
        code: "ranker-failed",
        severity: "warning",
        message: `The ranker "${ranker.name}" failed, so only keywords were used: ${errorMessage(error)}`,
      });
      return byKeywords(query, limit);
    }
  }

  return {
    async search(query, { limit = 5, signal, onDiagnostic = options.onDiagnostic } = {}) {
      signal?.throwIfAborted();
      const hits = await rank(query, limit, signal, onDiagnostic);
      const key = nameKey(query);
      const named = documents.filter((_, index) => key !== "" && keys[index] === key);
      const top = (hits[0]?.score ?? 0) + 1;
      const exact = named
        .map(({ id, name }) => ({ id, score: name === query.trim() ? top + 1 : top }))
        .sort((a, b) => b.score - a.score);
      return [...exact, ...hits.filter((hit) => !named.some(({ id }) => id === hit.id))].slice(
        0,
        Math.max(0, limit),
      );
    },
  };
}
