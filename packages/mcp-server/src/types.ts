import type { CallContext, Caution, Diagnostic, Tool, ToolResult } from "@saddlery/contracts";
import type { CatalogSkill } from "@saddlery/skills-core";

/** The part of a tool registry that the server uses. The result of `createRegistry` satisfies it. */
export interface ServedRegistry {
  list(): Promise<Tool[]>;
  check(
    name: string,
    input: unknown,
  ): Promise<{ decision: "allow" | "ask" | "deny"; reason: string; rule?: string; caution?: Caution }>;
  call(name: string, input: unknown, context?: CallContext & { approved?: boolean }): Promise<ToolResult>;
  subscribe?(onChange: () => void): () => void;
}

/** The part of a skill session that the server uses. The result of `createSkillSession` satisfies it. */
export interface ServedSkills {
  tools(): Promise<Tool[]>;
  listing(options?: { maxTokens?: number }): { text: string };
  search(query: string, options?: { limit?: number }): Promise<CatalogSkill[]>;
  commands(): CatalogSkill[];
  active(): CatalogSkill[];
  activate(
    name: string,
    options: { args?: string; by: "user"; signal?: AbortSignal },
  ): Promise<{ text: string }>;
  body(name: string, options: { by: "model"; signal?: AbortSignal }): Promise<string>;
  files(
    name: string,
    options: { by: "model"; signal?: AbortSignal; onGap?(reason: string): void },
  ): Promise<string[]>;
  readFile(
    name: string,
    path: string,
    options: { by: "model"; signal?: AbortSignal; maxBytes?: number },
  ): Promise<Uint8Array>;
  subscribe(onChange: () => void): () => void;
  askBeforeRemoteSkills?(): void;
}

/** The tools and skills offered to one client. Pass a host's session, or just `{ registry }`. */
export interface ServedSession {
  registry: ServedRegistry;
  /**
   * The skills to offer. Clients see them in the server's `instructions`, through MCP's skills extension, and as
   * prompts and resources. The registry must include their tools.
   */
  skills?: ServedSkills;
  /** What the servers behind the registry say about using them. */
  serverInstructions?(): { server: string; text: string }[];
  /** Called when the client disconnects, but only if the session came from an `OpenSession` function. */
  close?(): unknown;
}

/** Who a session is for. */
export interface Caller {
  /**
   * The name in the client's `clientInfo`, if it sent one. The client chooses it, so never use it for authorization.
   */
  name?: string;
  version?: string;
  /** Over HTTP, the value that `identify` returned. */
  id?: string;
}

/** Makes a client's session. The client's first request waits for it. */
export type OpenSession = (caller: Caller) => ServedSession | Promise<ServedSession>;

/** How sessions are offered. */
export interface ServeOptions {
  /** What clients are told of this server. Default: `saddlery`, and this package's version. */
  serverInfo?: { name: string; version: string };
  /**
   * The maximum length of the server's `instructions`, in characters. The model can find skills that do not fit with
   * `search_skills`. Default: 4,096.
   */
  maxInstructionsLength?: number;
  /**
   * The maximum length of the `skill` tool's description, in characters. Its listing of skills is shortened to fit.
   * Default: 16,384.
   */
  maxDescriptionLength?: number;
  /**
   * Whether to ask the client's user when a policy says "ask". With `false`, the registry's own `consent` handles it.
   * Default: true.
   */
  askClient?: boolean;
  /**
   * Returns a sentence that tells the user how to allow a tool. It is added to the error for a call that no rule allows
   * and nobody approved.
   */
  howToAllow?(tool: string): string;
  /**
   * Whether to offer MCP's skills extension. Turn it off for a client that would list each skill twice. Default: true.
   */
  skillsExtension?: boolean;
  /**
   * A skill with more files, counting its SKILL.md, is left out of the skills extension. Default: 512, which every
   * client accepts.
   */
  maxSkillFiles?: number;
  /** A skill with more bytes in total is left out of the skills extension. Default: 16 MiB, the extension's limit. */
  maxSkillBytes?: number;
  /** A skill that takes longer to read is left out of the skills extension. Default: 10,000. */
  skillTimeoutMs?: number;
  /**
   * Called with why a skill or a file is left out, or what was changed in a header, each time a client asks for
   * it.
   */
  onDiagnostic?(diagnostic: Diagnostic): void;
  /** Called with errors that are not sent to any client, such as why a session failed to open. */
  onError?(error: unknown): void;
}

/** How sessions are kept over HTTP. */
export interface FetchHandlerOptions extends ServeOptions {
  /**
   * Returns an id for the client behind a request, for example from its verified token. A session serves only the id
   * that opened it. To refuse a request, throw the `Response` to send.
   * Requests without a session id, which is all of them in protocol 2026-07-28, share a session if they have the same
   * client id and `clientInfo`. Without a client id, each such request gets its own session, which ends with it.
   */
  identify?(request: Request): string | undefined | Promise<string | undefined>;
  /**
   * The maximum number of sessions. At the limit, a new client replaces the session that has been idle longest, or gets
   * status 503 if none is idle. Default: 1,000.
   */
  maxSessions?: number;
  /** A session ends after this long with no open request or stream. Default: an hour. */
  idleMs?: number;
  /** A larger request gets status 413. Default: 4 MiB. */
  maxRequestBytes?: number;
}

/**
 * A streamable HTTP endpoint that works at any path. It checks neither tokens nor the origin, so do that before you
 * call it.
 */
export interface FetchHandler {
  fetch(request: Request): Promise<Response>;
  /** Ends every session. Later requests get status 503. */
  close(): Promise<void>;
}

/** Carries JSON-RPC messages to and from one client. The transports of both MCP SDKs fit. */
export interface Transport {
  start(): Promise<void>;
  send(message: object): Promise<void>;
  close(): Promise<void>;
  onmessage?(message: object): void;
  onclose?(): void;
  onerror?(error: Error): void;
}

/** One client's connection. */
export interface Connection {
  /** Resolves once either side has ended the connection, and any session that was opened for it is closed. */
  closed: Promise<void>;
  close(): Promise<void>;
}
