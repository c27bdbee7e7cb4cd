export { type EmbeddingRankerOptions, embeddingRanker } from "./embedding-ranker.js";
export { createIndex, type IndexOptions, type SearchIndex } from "./search-index.js";
export { nearestNames } from "./spelling.js";
