import type { McpTransport } from "./mcp.js";

/** A request on its way to an MCP server. */
export interface McpRequest {
  readonly server: string;
  /** Such as `tools/call`. */
  readonly method: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly transport: McpTransport;
  /** Such as `2025-11-25`. */
  readonly protocolVersion?: string;
  /** The session that an HTTP server of the older protocol has opened. */
  readonly sessionId?: string;
  /** The JSON-RPC id of a call's request, once it has been sent. `tools/list` has none here. */
  readonly id?: string | number;
}

/**
 * A hook that wraps a request. `send` sends it once, with `meta` added to its `_meta`, and settles with the server's
 * unredacted result or error. That is the request's outcome, whatever the hook does afterwards. If the hook returns or
 * throws without sending, the request fails.
 */
export type AroundRequest = (
  request: McpRequest,
  send: (meta?: Record<string, unknown>) => Promise<Record<string, unknown>>,
) => Promise<unknown>;

/** What a server with the Skills extension has listed. */
export interface ServerSkills {
  /** The server's name in the pool, not the name that the server reports. */
  server: string;
  /** The unvalidated entries from `skills/list`. The array stays the same until the server's lists change. */
  entries: readonly unknown[];
  /** Whether the server supports `resources/directory/read`. */
  directoryRead: boolean;
  /** True while the server has listed its tools but not yet its skills. */
  isPending?: boolean;
}
