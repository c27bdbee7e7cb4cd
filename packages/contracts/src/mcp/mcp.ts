/** How a client reaches a server. `http` is streamable HTTP. */
export type McpTransport = "stdio" | "http" | "sse";

/** How to log in to a remote server. With no `clientId`, the client registers itself. */
export interface McpOAuthConfig {
  clientId?: string;
  clientSecret?: string;
  scope?: string;
  /** Default: `authorization_code`, which needs a person and a browser once. */
  grant?: "authorization_code" | "client_credentials" | "jwt_bearer";
  /** For `jwt_bearer`: the JWT, or with `identityProvider`, the ID token that is exchanged there for it. */
  assertion?: string;
  identityProvider?: { tokenEndpoint: string; clientId: string };
  /** The loopback port that the browser is sent back to. Default: any free one. */
  callbackPort?: number;
  /** The host name in the redirect URI. It must match what `clientId` was registered with. Default: `127.0.0.1`. */
  callbackHost?: "127.0.0.1" | "localhost";
  /** A PEM key that signs client assertions in place of a secret. */
  privateKey?: string;
  /** The algorithm of `privateKey`. Default: RS256. */
  signingAlgorithm?: string;
  /** The HTTPS address of a client metadata document, used as the id where the issuer supports it. */
  clientMetadataUrl?: string;
  /** Whether new tokens are bound to a key of ours (DPoP). Default: if the server says that it takes such tokens. */
  dpop?: boolean;
}

/**
 * One MCP server, as written. `${VAR}` and `${VAR:-default}` in its strings stay as they are until the
 * pool connects, so a config is safe to write back.
 */
export interface McpServerConfig {
  /** Default: `stdio` with a `command`, `http` with a `url`. */
  transport?: McpTransport;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  /** A file of `NAME=value` lines, read when the server starts. `env` wins over it. Relative to `cwd`. */
  envFile?: string;
  /** Relative to the workspace's `cwd`, which is the default. */
  cwd?: string;
  url?: string;
  /** Tries SSE if the `url` turns out not to speak streamable HTTP. Default: only when no `transport` is named. */
  sseFallback?: boolean;
  headers?: Record<string, string>;
  oauth?: McpOAuthConfig;
  /** If true, a failure to start this server is an error. Otherwise a server that fails is skipped. */
  required?: boolean;
  /** How long starting and listing tools may take. Default: 30,000. */
  startupTimeoutMs?: number;
  /** How long a call may go without an answer or progress. Default: 60,000. */
  timeoutMs?: number;
  /** How long a call may take, whatever its progress. Default: one hour. */
  totalTimeoutMs?: number;
  /** Only these tools are offered. Names are the server's own; `*` matches any text. */
  includeTools?: string[];
  /** These tools are never offered. Wins over `includeTools`. */
  excludeTools?: string[];
  /** Keeps this server's tools in the tool list when others are deferred behind `search_tools`. */
  alwaysLoad?: boolean;
  /** Pins the protocol: `legacy` is 2025-11-25 or earlier, `modern` is 2026-07-28. Default: detected. */
  protocol?: "legacy" | "modern";
}
