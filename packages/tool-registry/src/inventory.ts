import {
  type Diagnostic,
  errorMessage,
  isVisibleToModel,
  SaddleryError,
  type Tool,
  type ToolSource,
} from "@saddlery/contracts";
import { createListeners } from "@saddlery/contracts/internal";
import { hiddenTool } from "./schema/adapt-schema.js";

/** All tools at one moment. */
export interface Snapshot {
  tools: Tool[];
  byName: Map<string, Tool>;
  /** The name of the source that gave a tool. */
  sourceOf(tool: Tool): string;
  diagnostics: Diagnostic[];
}

/** Collects the tools of several sources, and tracks their changes. */
export interface Inventory {
  /** The last snapshot, unless a source has announced a change since. */
  current(): Snapshot | undefined;
  /** How many changes the sources have announced. Undefined if one of them never announces any. */
  changeCount(): number | undefined;
  /** Asks every source. Gives the same object as before if nothing has changed. */
  refresh(): Promise<Snapshot>;
  /** Waits for the sources that may still provide a tool. Resolves with the reason if it is unavailable now. */
  awaitTool(name: string): Promise<string | undefined>;
  diagnostics(): Diagnostic[];
  subscribe(onChange: () => void): () => void;
  close(): void;
}

function merge(
  bySource: { source: string; tools: Tool[] }[],
  failures: Diagnostic[],
  reserved: readonly string[],
): Snapshot {
  const offered = bySource.flatMap(({ source, tools }) => tools.map((tool) => ({ source, tool })));
  const all = offered.filter(({ tool }) => isVisibleToModel(tool));
  const hidden = offered.filter(({ tool }) => !isVisibleToModel(tool));
  const winners = new Map<string, (typeof all)[number]>();
  const diagnostics = [...failures, ...hidden.map(({ tool }) => hiddenTool(tool.name))];
  // The host's tools go first, so that no server takes one of their names.
  for (const candidate of all.toSorted(
    (a, b) => Number(Boolean(a.tool.origin)) - Number(Boolean(b.tool.origin)),
  )) {
    const winner = winners.get(candidate.tool.name);
    if (reserved.includes(candidate.tool.name))
      diagnostics.push({
        code: "tool-shadowed",
        severity: "warning",
        message: `The tool "${candidate.tool.name}" from "${candidate.source}" is shadowed by the registry's own. Rename it.`,
      });
    else if (!winner) winners.set(candidate.tool.name, candidate);
    else
      diagnostics.push({
        code: "tool-shadowed",
        severity: "warning",
        message: `The tool "${candidate.tool.name}" from "${candidate.source}" is shadowed by the one from "${winner.source}".`,
      });
  }
  const tools = all
    .filter((candidate) => winners.get(candidate.tool.name) === candidate)
    .map(({ tool }) => tool);
  return {
    tools,
    byName: new Map(tools.map((tool) => [tool.name, tool])),
    sourceOf: ({ name }) => winners.get(name)?.source ?? "",
    diagnostics,
  };
}

/** Creates an inventory of the sources' tools. A tool with a `reserved` name is dropped, with a warning. */
export function createInventory(sources: ToolSource[], reserved: readonly string[]): Inventory {
  const listeners = createListeners();
  let last: Snapshot | undefined;
  let changes = 0;
  let seen = -1;
  const isAnnounced = sources.every(({ subscribe }) => subscribe !== undefined);
  const stops = sources.map((source) =>
    source.subscribe?.(() => {
      changes++;
      listeners.notify();
    }),
  );
  return {
    current: () => (seen === changes ? last : undefined),
    changeCount: () => (isAnnounced ? changes : undefined),
    async refresh() {
      const started = changes;
      const failures: Diagnostic[] = [];
      const toolsOfSource = async (source: ToolSource): Promise<{ source: string; tools: Tool[] }> => {
        try {
          return { source: source.name, tools: [...(await source.tools())] };
        } catch (error) {
          if (error instanceof SaddleryError && error.code === "server-required") throw error;
          failures.push({
            code: "source-failed",
            severity: "error",
            message: `The source "${source.name}" gave no tools: ${errorMessage(error)}`,
          });
          return { source: source.name, tools: [] };
        }
      };
      const next = merge(await Promise.all(sources.map(toolsOfSource)), failures, reserved);
      const isSame =
        last?.tools.length === next.tools.length &&
        last.tools.every((tool, index) => tool === next.tools[index]);
      last = last && isSame ? Object.assign(last, { diagnostics: next.diagnostics }) : next;
      seen = started;
      return last;
    },
    async awaitTool(name) {
      const reasons = await Promise.all(sources.map((source) => source.awaitTool?.(name)));
      return reasons.find((reason) => reason !== undefined);
    },
    diagnostics: () => [
      ...sources.flatMap((source) => source.diagnostics?.() ?? []),
      ...(last?.diagnostics ?? []),
    ],
    subscribe: (onChange) => listeners.add(onChange),
    close() {
      listeners.clear();
      for (const stop of stops.splice(0)) stop?.();
    },
  };
}
