// Implements `pool.request`, with which a host sends an arbitrary MCP request.
import {
  abortable,
  type CallContext,
  errorMessage,
  isRecord,
  type JsonSchema,
  SaddleryError,
} from "@saddlery/contracts";
import type { Json } from "../connection/protocol-client.js";
import { isOffered } from "../listing/tools.js";
import type { PooledServer } from "../server/pooled-server.js";
import { awaitDiscovery } from "../waiting.js";

/** Returns the reason why a request must not be sent, or undefined if it may be. */
function objectionTo({ server }: PooledServer, method: string, params: Json): string | undefined {
  if (typeof method !== "string" || method === "" || !isRecord(params))
    return "a request needs a method, and an object as its params";
  if (method === "initialize" || method.startsWith("notifications/"))
    return `"${method}" is not a request that a host can send`;
  if (method === "tools/call" && !isOffered(server.config, String(params.name)))
    return "its includeTools or excludeTools leave that tool out";
  return undefined;
}

/**
 * Wraps a request's failure in a redacted error. If the server refused the request, `cause` has the JSON-RPC code and
 * the message.
 */
function explain({ server, redactor }: PooledServer, method: string, error: unknown): SaddleryError {
  // `PooledServer` wrote this message, and has already cut and redacted its cause.
  if (error instanceof SaddleryError && error.code === "server-failed") return error;
  const message = redactor.excerpt(errorMessage(error));
  const text = `${method} to the server "${server.name}" failed: ${message}`;
  if (error instanceof SaddleryError) return new SaddleryError(error.code, text);
  return new SaddleryError("request-failed", text, {
    cause: { code: (error as { code?: unknown }).code, message },
  });
}

/**
 * Waits for the server's listing and returns the tool's input schema, which says which arguments are mirrored in HTTP
 * headers.
 */
async function schemaOf(
  pooled: PooledServer,
  tool: unknown,
  { signal }: CallContext,
): Promise<JsonSchema | undefined> {
  pooled.discover();
  await abortable(awaitDiscovery([pooled], Number.POSITIVE_INFINITY), signal);
  return pooled.listing()?.tools.find(({ name }) => name === tool)?.inputSchema;
}

export async function sendRequest(
  pooled: PooledServer,
  method: string,
  params: Json,
  context: CallContext,
): Promise<Json> {
  const objection = objectionTo(pooled, method, params);
  if (objection)
    throw new SaddleryError("usage", `Nothing was sent to the server "${pooled.server.name}": ${objection}.`);
  const schema = method === "tools/call" ? await schemaOf(pooled, params.name, context) : undefined;
  try {
    return await pooled.request(method, params, context, schema);
  } catch (error) {
    context.signal?.throwIfAborted();
    throw explain(pooled, method, error);
  }
}
