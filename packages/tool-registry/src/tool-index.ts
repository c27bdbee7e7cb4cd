import type { Tool } from "@saddlery/contracts";
import { createIndex, type IndexOptions, type SearchIndex } from "@saddlery/search";

/** An index of tools, in which each tool's id is its name. */
export function createToolIndex(tools: readonly Tool[], options: IndexOptions): SearchIndex {
  return createIndex(
    tools.map(({ name, description }) => ({ id: name, name, description })),
    options,
  );
}
