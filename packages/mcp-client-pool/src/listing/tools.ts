import {
  type CallContext,
  type Diagnostic,
  errorMessage,
  errorResult,
  isRecord,
  isVisibleToModel,
  type McpServerConfig,
  matchesWildcard,
  SaddleryError,
  type Tool,
  type ToolResult,
} from "@saddlery/contracts";
import { redactFailedResult } from "../calls/failed-result.js";
import { sha256 } from "../hash.js";
import type { PooledServer } from "../server/pooled-server.js";
import type { PoolOptions } from "../types.js";
import { ALWAYS_LOAD, type Listing } from "./listing.js";
import { type Operation, operationsOf } from "./operations.js";

const LEGAL = /^[\w-]{1,64}$/;
const HASH_LENGTH = 8;
const MIN_PREFIX_LENGTH = 16;
const ROOM = 64 - "mcp____".length - HASH_LENGTH - 1;

const legalised = (text: string): string => text.replace(/[^\w-]/g, "_");

/**
 * Builds the tool name that the model sees, sanitized, shortened and given a hash where needed. It depends only on the
 * two arguments, so adding or removing another server never renames a tool.
 */
function fittedName(server: string, tool: string): string {
  const plain = `mcp__${server}__${tool}`;
  // A server name that contains `__` or ends in `_` needs the hash. Otherwise tool `c` of server `a__b` and tool `b__c`
  // of server `a` would get the same name.
  if (LEGAL.test(plain) && !/__|_$/.test(server)) return plain;
  const [left = "", right = ""] = [server, tool].map(legalised);
  const prefix = left.slice(0, Math.max(MIN_PREFIX_LENGTH, ROOM - right.length));
  return `mcp__${prefix}__${right.slice(0, ROOM - prefix.length)}_${sha256(JSON.stringify([server, tool])).slice(0, HASH_LENGTH)}`;
}

/** Whether `fittedName` could give this name to some tool of a server. */
export function mayBeToolOf(server: string, name: string): boolean {
  const whole = `mcp__${legalised(server)}__`;
  if (name.startsWith(whole)) return true;
  const isShortened =
    server.length > MIN_PREFIX_LENGTH && new RegExp(`_[0-9a-f]{${HASH_LENGTH}}$`).test(name);
  return isShortened && name.startsWith(whole.slice(0, "mcp__".length + MIN_PREFIX_LENGTH));
}

export function isOffered({ includeTools, excludeTools }: McpServerConfig, tool: string): boolean {
  const matches = (pattern: string): boolean => matchesWildcard(pattern, tool);
  return (includeTools?.some(matches) ?? true) && !excludeTools?.some(matches);
}

async function run(
  pooled: PooledServer | undefined,
  server: string,
  operation: Operation,
  input: unknown,
  context: CallContext,
): Promise<ToolResult> {
  if (!pooled || !isOffered(pooled.server.config, operation.name))
    return errorResult(`The tool "${operation.name}" of the server "${server}" is no longer available.`);
  if (input !== undefined && input !== null && !isRecord(input))
    return errorResult("The input must be a JSON object.");
  try {
    const result = await operation.run(pooled, input ?? {}, context);
    return result.isError ? redactFailedResult(result, pooled.redactor, pooled.limits) : result;
  } catch (error) {
    context.signal?.throwIfAborted();
    const code = error instanceof SaddleryError ? error.code : undefined;
    // `PooledServer` wrote this message, and has already cut and redacted its cause.
    if (code === "server-failed") return errorResult(errorMessage(error));
    const cause = pooled.redactor.excerpt(errorMessage(error));
    if (code !== "outcome-unknown") return errorResult(`The call to the server "${server}" failed: ${cause}`);
    return errorResult(
      `Outcome unknown: the call to the server "${server}" may or may not have run, because ${cause}. It was not repeated. Check before you repeat it.`,
    );
  }
}

/** What one server adds to the tool list. */
export interface ServerTools {
  tools: Tool[];
  diagnostics: Diagnostic[];
}

/** Builds the tools for a server's listing. Each looks up its server by name at every call, so it survives a reload. */
export function serverToolsOf(
  { name: server, config }: PooledServer["server"],
  listing: Listing,
  pooledServerNamed: (server: string) => PooledServer | undefined,
  { unfitNames }: PoolOptions,
): ServerTools {
  const tools: Tool[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const operation of operationsOf(server, listing)) {
    const { name: tool, description, inputSchema, annotations, title, outputSchema, _meta } = operation;
    if (!isOffered(config, tool)) continue;
    const [plain, name] = [`mcp__${server}__${tool}`, fittedName(server, tool)];
    if (!isVisibleToModel(operation)) {
      diagnostics.push({
        code: "tool-hidden",
        severity: "info",
        message: `"${plain}" is not offered: its server marks it as for an app, and not for a model.`,
      });
      continue;
    }
    if (unfitNames === "skip" && !LEGAL.test(plain)) {
      diagnostics.push({
        code: "tool-skipped",
        severity: "warning",
        message: `"${plain}" was skipped: a tool's name takes up to 64 letters, digits, underscores and hyphens.`,
      });
      continue;
    }
    if (name !== plain)
      diagnostics.push({
        code: "tool-renamed",
        severity: "info",
        message: `"${plain}" is offered as "${name}", which every provider takes.`,
      });
    const alwaysLoad = config.alwaysLoad === true || _meta?.[ALWAYS_LOAD] === true;
    tools.push({
      name,
      description,
      inputSchema,
      origin: { server, tool },
      ...(annotations && { annotations }),
      ...(title && { title }),
      ...(outputSchema && { outputSchema }),
      ...(_meta && { _meta }),
      ...(alwaysLoad && { alwaysLoad }),
      call: (input, context = {}) => run(pooledServerNamed(server), server, operation, input, context),
    });
  }
  return { tools, diagnostics };
}
