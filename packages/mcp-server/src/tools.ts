import type { CallToolResult, Tool as McpTool, Server, ServerContext } from "@modelcontextprotocol/server";
import type { Tool, ToolProgress, ToolResult } from "@saddlery/contracts";
import { seekApproval } from "./approvals/ask-user.js";
import type { ClientState } from "./server.js";
import { INSTRUCTIONS_TOOL, instructionsTool } from "./server-instructions.js";
import { refuseCursor } from "./skills/cursors.js";
import { withFittedSkillTools } from "./skills/skill-tools.js";

const ALWAYS_LOAD = "anthropic/alwaysLoad";
/**
 * `_meta` keys that are dropped. They point to resources of the tool's own server, which a client cannot read through
 * us.
 */
const APP_KEYS = ["ui", "ui/resourceUri", "openai/outputTemplate"];

/**
 * `outputSchema` is left out. It promises that every result has conforming `structuredContent`, and clients throw
 * away one that does not, but a registry cuts any result that is too long.
 */
function definitionOf(tool: Tool): McpTool {
  const { name, title, description, inputSchema, annotations, alwaysLoad, _meta = {} } = tool;
  const meta = Object.fromEntries(Object.entries(_meta).filter(([key]) => !APP_KEYS.includes(key)));
  if (alwaysLoad) meta[ALWAYS_LOAD] = true;
  return {
    name,
    title,
    description,
    annotations,
    inputSchema: { ...inputSchema, type: "object" },
    ...(Object.keys(meta).length > 0 && { _meta: meta }),
  };
}

/** Returns our instructions tool, if it is needed. A registry tool with the same name takes precedence. */
function ownTool(client: ClientState, listed: Tool[]): Tool | undefined {
  return listed.some(({ name }) => name === INSTRUCTIONS_TOOL) ? undefined : instructionsTool(client);
}

async function listTools(client: ClientState): Promise<Tool[]> {
  const { registry, skills } = client.session;
  const listed = await registry.list();
  const tools = skills ? await withFittedSkillTools(listed, skills, client.options) : listed;
  const own = ownTool(client, listed);
  return own ? [...tools, own] : tools;
}

function progressSender({ mcpReq }: ServerContext): (progress: ToolProgress) => void {
  const progressToken = mcpReq._meta?.progressToken;
  return (progress) => {
    if (progressToken === undefined) return;
    // This fails only when the client has gone.
    mcpReq
      .notify({ method: "notifications/progress", params: { ...progress, progressToken } })
      .catch(() => {});
  };
}

export function serveTools(server: Server, client: ClientState): void {
  const { registry } = client.session;
  // The older protocols take only an object as `structuredContent`, and the SDK wraps anything else for them.
  const resultOf = ({ foundTools: _foundTools, ...result }: ToolResult): CallToolResult =>
    server.projectCallToolResult(result as CallToolResult, undefined);

  server.setRequestHandler("tools/list", async ({ params }) => {
    refuseCursor(params?.cursor);
    return { tools: (await listTools(client)).map(definitionOf) };
  });
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }, context) => {
    const own = name === INSTRUCTIONS_TOOL ? ownTool(client, await registry.list()) : undefined;
    if (own) return resultOf(await own.call(input));
    const outcome = await seekApproval({ name, input }, client, server, context);
    if ("question" in outcome) return outcome.question;
    if ("refusal" in outcome) return resultOf(outcome.refusal);
    const { signal } = context.mcpReq;
    const onProgress = progressSender(context);
    return resultOf(await registry.call(name, input, { signal, onProgress, approved: outcome.approved }));
  });
}
