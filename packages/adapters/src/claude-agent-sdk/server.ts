// Our tools as an MCP server in this process, which is how the Claude Agent SDK takes custom tools.
import { EventEmitter, once } from "node:events";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type Tool as McpTool,
} from "@modelcontextprotocol/sdk/types.js";
import { type CallContext, modelContent, type Tool } from "@saddlery/contracts";
import { type Bridge, contentText } from "@saddlery/contracts/harness";

export const SERVER = "saddlery";
/** Claude Code puts this before the name of each tool. */
export const PREFIX: string = `mcp__${SERVER}__`;
/** The length at which Claude Code truncates the description of an always-loaded tool. */
export const MAX_DESCRIPTION_LENGTH = 4096;
/**
 * The largest result size that Claude Code lets a tool declare. With its default limit, it would move a long result to
 * a file even though the registry has already truncated it.
 */
const MAX_RESULT_LENGTH = 500_000;
const MAX_RELIST_MS = 3000;

export interface ServerOptions {
  images?: boolean;
  /** What the hooks have learned about a call that is about to run. */
  takeContext(callId: string): CallContext & { approved?: boolean };
}

/**
 * Converts a tool to its MCP definition. Tools from MCP servers are deferred to Claude Code's own tool search, unless
 * the registry has its own search (`hasSearch`) and has therefore already chosen what to list.
 */
function definitionOf(tool: Tool, hasSearch: boolean): McpTool {
  const { name, description, inputSchema, annotations, origin, alwaysLoad } = tool;
  return {
    name,
    description:
      !origin && description.length > MAX_DESCRIPTION_LENGTH
        ? "Your system prompt describes this tool."
        : description,
    inputSchema: { ...inputSchema, type: "object" },
    annotations,
    _meta: {
      "anthropic/alwaysLoad": hasSearch || alwaysLoad || !origin,
      "anthropic/maxResultSizeChars": MAX_RESULT_LENGTH,
    },
  };
}

/** Serves one connection. */
export async function serve(
  transport: Transport,
  bridge: Bridge,
  { images, takeContext }: ServerOptions,
): Promise<void> {
  const server = new Server(
    { name: SERVER, version: "1.0.0" },
    { capabilities: { tools: { listChanged: true } } },
  );

  const events = new EventEmitter();

  /**
   * Announces a changed tool list, and waits until Claude Code has fetched it. Claude Code does that in the background,
   * so without the wait its next request would miss a tool that a search has just found.
   */
  async function announceChange(): Promise<void> {
    const listed = once(events, "listed", { signal: AbortSignal.timeout(MAX_RELIST_MS) });
    await Promise.all([listed, server.sendToolListChanged()]);
    // Claude Code answers the ping only after it has read the new list.
    await server.ping();
  }

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    const tools = await bridge.tools([]);
    setImmediate(() => events.emit("listed"));
    const hasSearch = tools.some(({ name }) => name === "search_tools");
    return { tools: tools.map((tool) => definitionOf(tool, hasSearch)) };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const callId = String(params._meta?.["claudecode/toolUseId"]);
    const result = await bridge.call(params.name, params.arguments, {
      ...takeContext(callId),
      callId,
      signal,
    });
    // Ignore a failed notification: the call has already run, and its result must not be lost.
    if (bridge.hasChanged()) await announceChange().catch(() => {});
    const parts = modelContent(result);
    return {
      content: images === false ? [{ type: "text", text: contentText(parts) }] : parts,
      isError: result.isError,
    };
  });
  await server.connect(transport);
}
