import { isRecord } from "@saddlery/contracts";
import { type ListedTool, type Listing, readTool } from "./listing.js";
import type { RequestOptions, Wire } from "./wire.js";

const MAX_PAGES = 1000;

/** Asks a server for all of its tools. */
export async function fetchListing(wire: Wire, options: RequestOptions): Promise<Listing> {
  const { protocol, capabilities, instructions } = wire;
  const tools = new Map<string, ListedTool>();
  const problems = new Set<string>();
  const cursors = new Set<unknown>();
  // Some servers have tools and forget to say so.
  const isAdvertised = capabilities.tools !== undefined;
  for (let cursor: unknown; isAdvertised || !(capabilities.resources || capabilities.prompts); ) {
    const page = await wire
      .request("tools/list", cursor ? { cursor } : {}, options)
      .catch((error: { code?: unknown }) => {
        if (error.code === -32601) return { tools: [], nextCursor: undefined };
        throw error;
      });
    for (const item of Array.isArray(page.tools) ? page.tools : []) {
      const tool = readTool(item);
      if (!tool)
        problems.add(
          `its tool ${JSON.stringify(isRecord(item) ? item.name : undefined) ?? "without a name"} is malformed, and was skipped`,
        );
      else if (!tools.has(tool.name)) tools.set(tool.name, tool);
      else problems.add("it listed some tools twice, and the first of each counts");
    }
    cursor = page.nextCursor;
    if (!cursor) break;
    if (cursors.has(cursor) || cursors.add(cursor).size >= MAX_PAGES) {
      problems.add(`its list of tools repeats a page or passes ${MAX_PAGES} pages, so reading stopped there`);
      break;
    }
  }
  if (wire.usableTools && JSON.stringify([...tools.values()]).includes('"x-mcp-header"')) {
    const usable = await wire.usableTools(options);
    for (const name of tools.keys()) {
      if (!usable.includes(name) && tools.delete(name))
        problems.add(`its tool "${name}" has an invalid x-mcp-header, and was skipped`);
    }
  }
  return {
    protocol,
    tools: [...tools.values()],
    hasResources: Boolean(capabilities.resources),
    hasPrompts: Boolean(capabilities.prompts),
    instructions,
    problems: [...problems],
  };
}
