import type { Diagnostic, Tool } from "@saddlery/contracts";
import type { SearchIndex } from "@saddlery/search";
import { defineTool } from "./define-tool.js";
import { createToolIndex } from "./tool-index.js";
import type { RegistryOptions } from "./types.js";

export const SEARCH_TOOLS = "search_tools";
/** Places kept free for found tools, even when the host's own would fill the list. */
const MIN_FOUND = 5;

/** Keeps a long list short. */
export interface Deferral {
  /** The tools to list, in at most `maxTools` places. The rest wait behind `search_tools`. */
  shown(tools: Tool[], maxTools: number): Tool[];
  /** `search_tools`. Most sessions never need it, so it is made on first use. */
  tool(): Tool;
  /** The names that searches have found, oldest first. */
  found: Set<string>;
}

export function createDeferral(
  all: () => Promise<Tool[]>,
  { defer, ranker }: RegistryOptions,
  onFound: () => void,
  report: (diagnostic: Diagnostic) => void,
): Deferral {
  const found = new Set<string>();
  const indexes = new WeakMap<Tool[], SearchIndex>();

  const createTool = (): Tool =>
    defineTool({
      name: SEARCH_TOOLS,
      description:
        "Finds tools that are not in your list yet, and adds them to it. Search before you conclude that you cannot do something.",
      inputSchema: {
        type: "object",
        properties: {
          query: { type: "string", description: "What the tool should do, or its name." },
          limit: { type: "integer", minimum: 1, maximum: 20, default: 5 },
        },
        required: ["query"],
      },
      annotations: { readOnlyHint: true },
      subject: { text: "query" },
      async call({ query, limit }, { signal }) {
        const tools = await all();
        const index = indexes.get(tools) ?? createToolIndex(tools, { ranker, onDiagnostic: report });
        indexes.set(tools, index);
        const hits = (await index.search(query, { limit, signal })).flatMap(
          ({ id }) => tools.find(({ name }) => name === id) ?? [],
        );
        for (const { name } of hits.toReversed()) {
          found.delete(name);
          found.add(name);
        }
        if (hits.length === 0) return "No tool matches. Try other words.";
        onFound();
        return [
          "You can now call these:",
          ...hits.map(({ name, description, inputSchema }) =>
            JSON.stringify({ name, description, inputSchema }),
          ),
        ].join("\n");
      },
    });

  let made: Tool | undefined;
  function tool(): Tool {
    made ??= createTool();
    return made;
  }

  return {
    tool,
    found,
    shown(tools, maxTools) {
      let listed = defer ? tools.filter((item) => !defer(item)) : tools;
      if (listed.length === tools.length && tools.length <= maxTools) return tools;
      const room = Math.max(0, maxTools - 1);
      if (listed.length > room - MIN_FOUND)
        listed = listed.filter(({ origin }) => !origin).slice(0, Math.max(0, room - MIN_FOUND));
      const waiting = new Map(
        tools.filter((item) => !listed.includes(item)).map((item) => [item.name, item]),
      );
      const loaded = [...found].flatMap((name) => waiting.get(name) ?? []);
      return [...listed, tool(), ...loaded.slice(Math.max(0, loaded.length - (room - listed.length)))];
    },
  };
}
