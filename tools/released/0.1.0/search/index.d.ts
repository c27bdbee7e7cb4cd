export { createIndex, type IndexOptions, type SearchIndex } from "./search-index.js";
export { nearestNames } from "./spelling.js";
