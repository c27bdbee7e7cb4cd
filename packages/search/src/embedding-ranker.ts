import { abortable, type Ranker, SaddleryError, type SearchDocument } from "@saddlery/contracts";
import { createEmbeddingQueue } from "./embedding-queue.js";
import { bestPositions } from "./scores.js";
import { spellOut } from "./terms.js";
import { similarity } from "./vectors.js";

/** About 500 tokens, which is all that many models read. */
const MAX_TEXT_LENGTH = 2000;
/** Queries have a cache of their own, so that they never push a document out. */
const MAX_CACHED_QUERIES = 256;

/** How texts become vectors. */
export interface EmbeddingRankerOptions {
  /**
   * Resolves with one vector for each text, in order: arrays or typed arrays of one size, which need not be
   * normalised. Searches share its calls, so `signal` aborts only when `timeoutMs` has passed.
   */
  embed(texts: string[], options: { signal: AbortSignal }): Promise<readonly ArrayLike<number>[]>;
  /** The most texts in one call of `embed`. Default: 64. */
  batchSize?: number;
  /** How many documents' vectors are kept for later indexes. The least recently used go first. Default: 20,000. */
  maxCacheEntries?: number;
  /** How long one call of `embed` may take. Default: 60,000. */
  timeoutMs?: number;
}

type VectorOf = (text: string) => Promise<Float32Array>;

function requireAtLeast(option: string, value: number, least: number): void {
  if (!(value >= least))
    throw new SaddleryError("option-invalid", `${option} must be at least ${least}; got ${value}.`);
}

function cached(vectorOf: VectorOf, maxEntries: number): VectorOf {
  const vectors = new Map<string, Float32Array>();
  return async (text) => {
    const vector = vectors.get(text) ?? (await vectorOf(text));
    // A map keeps the order of insertion, so its first key is the least recently used.
    vectors.delete(text);
    vectors.set(text, vector);
    if (vectors.size > maxEntries) vectors.delete(vectors.keys().next().value ?? text);
    return vector;
  };
}

/** Truncates a text without splitting a surrogate pair, which a service would refuse as invalid text. */
const shortened = (text: string): string => text.slice(0, MAX_TEXT_LENGTH).replace(/[\ud800-\udbff]$/, "");

/**
 * The text to embed. It omits the body, which would drown the description and may not be meant for an outside service.
 */
function textOf({ name, description, keywords = [] }: SearchDocument): string {
  const summary = `${spellOut(name)}: ${description}`;
  const terms = keywords.filter(Boolean).map(spellOut).join(", ");
  return shortened(terms ? `${summary}\n${terms}` : summary);
}

/**
 * A ranker by cosine similarity, over any embedding function. Vectors are cached by their text, so give one
 * ranker to all indexes: when a document changes, only that one is embedded again. A failure is not cached.
 */
export function embeddingRanker(options: EmbeddingRankerOptions): Ranker {
  const { batchSize = 64, maxCacheEntries = 20_000, timeoutMs = 60_000 } = options;
  if (typeof options.embed !== "function")
    throw new SaddleryError(
      "option-invalid",
      "embed must be a function that gives one vector for each text.",
    );
  requireAtLeast("batchSize", batchSize, 1);
  requireAtLeast("maxCacheEntries", maxCacheEntries, 0);
  requireAtLeast("timeoutMs", timeoutMs, 1);
  const vectorOf = createEmbeddingQueue({ embed: options.embed.bind(options), batchSize, timeoutMs });
  const documentVector = cached(vectorOf, maxCacheEntries);
  const queryVector = cached(vectorOf, MAX_CACHED_QUERIES);
  /** Holds each index's vectors for as long as that index lives, however small the cache is. */
  const byIndex = new WeakMap<readonly SearchDocument[], Promise<Float32Array[]>>();

  function vectorsOf(documents: readonly SearchDocument[]): Promise<Float32Array[]> {
    const earlier = byIndex.get(documents);
    if (earlier) return earlier;
    const vectors = Promise.all(documents.map((document) => documentVector(textOf(document))));
    byIndex.set(documents, vectors);
    vectors.catch(() => byIndex.delete(documents));
    return vectors;
  }

  return {
    name: "embeddings",
    async rank(query, documents, { limit, signal }) {
      signal?.throwIfAborted();
      if (documents.length === 0 || query.trim() === "") return [];
      const embedding = Promise.all([vectorsOf(documents), queryVector(shortened(query))]);
      const [vectors, wanted] = await abortable(embedding, signal);
      const scores = Float64Array.from(vectors, (vector) => similarity(vector, wanted));
      return bestPositions(scores, limit).map((position) => ({
        id: documents[position]?.id ?? "",
        score: scores[position] ?? 0,
      }));
    },
  };
}
