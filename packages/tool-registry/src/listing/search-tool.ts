import { type Diagnostic, isRecord, type Ranker, type Tool, type ToolResult } from "@saddlery/contracts";
import type { SearchIndex } from "@saddlery/search";
import { defineTool } from "../define-tool.js";
import { createToolIndex } from "./tool-index.js";
import { SEARCH_TOOLS } from "./tool-list.js";

export interface SearchToolOptions {
  /** The tools to search. It is the same array until they change. */
  tools(): Promise<Tool[]>;
  ranker?: Ranker;
  report(diagnostic: Diagnostic): void;
  onFound(hits: Tool[]): ToolResult;
}

export const NO_MATCH = "No tool matches. Try other words.";

const MAX_HITS = 20;

/** Clamps `limit` instead of rejecting it, since with OpenAI's native search the model would never see the error. */
function withinLimit(input: unknown): unknown {
  return isRecord(input) && Number(input.limit) > MAX_HITS ? { ...input, limit: MAX_HITS } : input;
}

export function createSearchTool({ tools, ranker, report, onFound }: SearchToolOptions): Tool {
  const indexes = new WeakMap<Tool[], SearchIndex>();
  const tool = defineTool({
    name: SEARCH_TOOLS,
    description:
      "Finds tools that are not in your list yet, and adds them to it. Search before you conclude that you cannot do something.",
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", description: "What the tool should do, or its name." },
        limit: { type: "integer", minimum: 1, maximum: MAX_HITS, default: 5 },
      },
      required: ["query"],
    },
    annotations: { readOnlyHint: true },
    subject: { text: "query" },
    async call({ query, limit }, { signal }) {
      const all = await tools();
      const index = indexes.get(all) ?? createToolIndex(all, { ranker, onDiagnostic: report });
      indexes.set(all, index);
      const hits = await index.search(query, { limit, signal });
      return onFound(hits.flatMap(({ id }) => all.find(({ name }) => name === id) ?? []));
    },
  });
  return { ...tool, normalizeInput: withinLimit };
}
