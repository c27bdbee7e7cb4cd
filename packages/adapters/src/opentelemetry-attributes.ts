// Attribute names from OpenTelemetry's GenAI and MCP conventions. The constants that OpenTelemetry exports for them are
// deprecated.
import type { Attributes } from "@opentelemetry/api";
import { isRecord, type McpRequest, type Tool } from "@saddlery/contracts";

export const OPERATION = "gen_ai.operation.name";
export const TOOL_NAME = "gen_ai.tool.name";
export const EXECUTE_TOOL = "execute_tool";

/** The fields of a skill that are recorded on a span. A catalog's skills have all of them. */
export interface TracedSkill {
  name: string;
  description: string;
  path?: string;
}

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export function toolAttributes(name: string, callId?: string): Attributes {
  return { [OPERATION]: EXECUTE_TOOL, [TOOL_NAME]: name, "gen_ai.tool.call.id": callId };
}

/** The skill and the file that a call of `read_skill_file` names. */
export function skillFileAttributes({ name, origin }: Tool, input: unknown): Attributes {
  if (name !== "read_skill_file" || origin || !isRecord(input)) return {};
  return { "gen_ai.skill.name": textOf(input.name), "gen_ai.skill.resource.name": textOf(input.path) };
}

/** Converts a skill's path to a `file:` URI, unless its source already gave a URI. */
function sourceUri(path: string): string {
  if (/^[a-z][a-z\d+.-]+:/i.test(path)) return path;
  const url = new URL("file:///");
  url.pathname = path.replaceAll("%", "%25");
  return url.href;
}

export function skillAttributes({ name, description, path }: TracedSkill): Attributes {
  return {
    "gen_ai.skill.name": name,
    "gen_ai.skill.description": description,
    "gen_ai.skill.source.uri": path && sourceUri(path),
  };
}

/** What is said of an MCP request, on a span of its own or on its tool's. */
export function requestAttributes({
  method,
  params,
  transport,
  protocolVersion,
  sessionId,
}: McpRequest): Attributes {
  return {
    "mcp.method.name": method,
    "mcp.protocol.version": protocolVersion,
    "mcp.session.id": sessionId,
    "mcp.resource.uri": textOf(params.uri),
    "gen_ai.prompt.name": method === "prompts/get" ? textOf(params.name) : undefined,
    "network.transport": transport === "stdio" ? "pipe" : "tcp",
  };
}

/**
 * Returns the value for `error.type`: a JSON-RPC code, a Saddlery error code, or the error's class name. It never uses
 * the message, which may contain a secret.
 */
export function errorType(error: unknown): string {
  const code = isRecord(error) ? error.code : undefined;
  if (error instanceof DOMException) return error.name;
  if (typeof code === "string" || typeof code === "number") return String(code);
  return error instanceof Error ? error.name : "_OTHER";
}
