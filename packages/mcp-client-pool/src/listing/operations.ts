import {
  type CallContext,
  isRecord,
  type JsonSchema,
  type ToolResult,
  textResult,
} from "@saddlery/contracts";
import { promptResult, resourceResult, toolResult } from "../calls/results.js";
import { isRefusal, type Json } from "../connection/protocol-client.js";
import type { PooledServer } from "../server/pooled-server.js";
import type { ListedTool, Listing } from "./listing.js";

/** Something that a server offers, under the server's own name for it. */
export interface Operation extends ListedTool {
  run(pooled: PooledServer, input: Json, context: CallContext): Promise<ToolResult>;
}

const text = (description: string): JsonSchema => ({ type: "string", description });
const CURSOR = text("The nextCursor of the page before.");

/**
 * Fetches one page of a list. An empty cursor is sent as it is, since the server may have issued it. If the server
 * refuses it, the model meant "no cursor", so the request is repeated without one.
 */
async function fetchPage(
  pooled: PooledServer,
  method: string,
  cursor: unknown,
  context: CallContext,
): Promise<Json> {
  try {
    return await pooled.request(method, cursor === undefined || cursor === null ? {} : { cursor }, context);
  } catch (error) {
    if (cursor !== "" || !isRefusal(error)) throw error;
    return pooled.request(method, {}, context);
  }
}

/**
 * Creates an operation that returns one page of `method`. "Method not found" gives an empty page, since a server may
 * implement only some methods of a capability.
 */
function lister(name: string, description: string, method: string, field: string): Operation {
  return {
    name,
    description,
    inputSchema: { type: "object", properties: { cursor: CURSOR } },
    annotations: { readOnlyHint: true },
    async run(pooled, { cursor }, context) {
      const page: Json = await fetchPage(pooled, method, cursor, context).catch(
        (error: { code?: unknown }) => (error.code === -32601 ? {} : Promise.reject(error)),
      );
      return textResult(JSON.stringify({ [field]: page[field] ?? [], nextCursor: page.nextCursor }));
    },
  };
}

function resourceOperations(server: string): Operation[] {
  return [
    lister("list_resources", `Lists the resources of ${server}.`, "resources/list", "resources"),
    lister(
      "list_resource_templates",
      `Lists the URI templates of ${server}'s further resources.`,
      "resources/templates/list",
      "resourceTemplates",
    ),
    {
      name: "read_resource",
      description: `Reads a resource of ${server}.`,
      inputSchema: {
        type: "object",
        properties: { uri: text("A listed URI, or a template filled in.") },
        required: ["uri"],
      },
      annotations: { readOnlyHint: true },
      run: async (pooled, { uri }, context) =>
        resourceResult(await pooled.request("resources/read", { uri }, context)),
    },
  ];
}

function promptOperations(server: string): Operation[] {
  return [
    lister(
      "list_prompts",
      `Lists the prompts of ${server}, with their arguments.`,
      "prompts/list",
      "prompts",
    ),
    {
      name: "get_prompt",
      description: `Gets a prompt of ${server}.`,
      inputSchema: {
        type: "object",
        properties: {
          name: { type: "string" },
          arguments: { type: "object", additionalProperties: { type: "string" } },
        },
        required: ["name"],
      },
      annotations: { readOnlyHint: true },
      run: async (pooled, input, context) =>
        promptResult(
          await pooled.request(
            "prompts/get",
            { name: input.name, arguments: isRecord(input.arguments) ? input.arguments : {} },
            context,
          ),
        ),
    },
  ];
}

/** A server's tools, then a fixed few for its resources and prompts, however many of those it has. */
export function operationsOf(server: string, { tools, hasResources, hasPrompts }: Listing): Operation[] {
  const own = tools.map(
    (tool): Operation => ({
      ...tool,
      run: async (pooled, input, context) =>
        toolResult(
          await pooled.request(
            "tools/call",
            { name: tool.name, arguments: input },
            context,
            tool.inputSchema,
          ),
        ),
    }),
  );
  const added = [
    ...(hasResources ? resourceOperations(server) : []),
    ...(hasPrompts ? promptOperations(server) : []),
  ];
  return [
    ...own,
    ...added.map((item) =>
      tools.some(({ name }) => name === item.name) ? { ...item, name: `mcp_${item.name}` } : item,
    ),
  ];
}
