import {
  abortable,
  compareText,
  type Diagnostic,
  errorMessage,
  type Ranker,
  type SearchDocument,
  type SearchHit,
} from "@saddlery/contracts";
import { createNameLookup } from "./exact-names.js";
import { FUSION_DEPTH, fuse, normaliseHits, type Ranking } from "./fusion.js";
import { createKeywordRanking, type KeywordRanking } from "./keyword-ranking.js";
import { bestForEachPart, mergeParts, partsOf } from "./query-parts.js";
import { highest } from "./scores.js";

const MAX_QUERY_LENGTH = 16_384;

/** How an index ranks. */
export interface IndexOptions {
  /** Combined with the built-in ranking. Its scores may have any scale. */
  ranker?: Ranker;
  /** Called when the ranker fails. The search then uses only the built-in ranking. */
  onDiagnostic?(diagnostic: Diagnostic): void;
}

/** Ranked search over a fixed set of documents. */
export interface SearchIndex {
  /**
   * Returns the best matches first. A document whose name is the query precedes all others. Default `limit`: 5.
   * `onDiagnostic` overrides the index's own, for callers that share an index.
   */
  search(
    query: string,
    options?: { limit?: number; signal?: AbortSignal; onDiagnostic?(diagnostic: Diagnostic): void },
  ): Promise<SearchHit[]>;
}

interface SearchCall extends Pick<IndexOptions, "onDiagnostic"> {
  limit: number;
  signal?: AbortSignal;
}

/**
 * Creates an index, which is built at the first search. Ties are broken by id, so the order of `input` has no effect.
 */
export function createIndex(input: readonly SearchDocument[], options: IndexOptions = {}): SearchIndex {
  const { ranker } = options;
  const documents = input.toSorted((a, b) => compareText(a.id, b.id));
  const positions = new Map(documents.map(({ id }, position) => [id, position]));
  const namedBy = createNameLookup(documents);
  let keywordRanking: Promise<KeywordRanking> | undefined;

  /** The ranker's answer for each text. None if there is no ranker, or if it fails. */
  async function askRanker(texts: string[], call: SearchCall): Promise<Ranking[]> {
    if (!ranker) return [];
    const { signal, onDiagnostic } = call;
    const limit = Math.max(call.limit, FUSION_DEPTH);
    try {
      const asked = texts.map(async (text) => ranker.rank(text, documents, { limit, signal }));
      const answers = await abortable(Promise.all(asked), signal);
      return answers.map((hits) => normaliseHits(hits, positions, limit));
    } catch (error) {
      signal?.throwIfAborted();
      onDiagnostic?.({
        code: "ranker-failed",
        severity: "warning",
        message: `The ranker "${ranker.name}" failed, so only keywords were used: ${errorMessage(error)}`,
      });
      return [];
    }
  }

  async function rank(query: string, call: SearchCall): Promise<SearchHit[]> {
    keywordRanking ??= createKeywordRanking(documents);
    const byKeywords = await abortable(keywordRanking, call.signal);
    const texts = [query, ...partsOf(query)];
    const ranked = await askRanker(texts, call);
    const [whole, ...parts] = byKeywords(texts).map((keywords, at) => {
      const ranking = ranked[at];
      return {
        scores: ranking ? fuse(keywords, ranking) : keywords.scores,
        strength: highest(keywords.scores),
      };
    });
    const scores = mergeParts(whole?.scores ?? new Float64Array(), parts);
    return bestForEachPart(scores, parts, call.limit).map((position) => ({
      id: documents[position]?.id ?? "",
      score: scores[position] ?? 0,
    }));
  }

  return {
    async search(query, { limit = 5, signal, onDiagnostic = options.onDiagnostic } = {}) {
      signal?.throwIfAborted();
      const text = query.slice(0, MAX_QUERY_LENGTH);
      const hits = await rank(text, { limit, signal, onDiagnostic });
      const named = new Set(namedBy(text));
      const top = (hits[0]?.score ?? 0) + named.size;
      const exact = [...named].map((id, at) => ({ id, score: top - at }));
      return [...exact, ...hits.filter(({ id }) => !named.has(id))].slice(0, Math.max(0, limit));
    },
  };
}
