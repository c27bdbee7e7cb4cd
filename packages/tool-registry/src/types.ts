import type {
  CallContext,
  Diagnostic,
  ExternalTool,
  Json,
  ListOptions,
  Ranker,
  Tool,
  ToolGrants,
  ToolResult,
  ToolRouter,
  ToolSearch,
  ToolSource,
  Workspace,
} from "@saddlery/contracts";
import type { Decision, Policy } from "./permissions/policy-types.js";

/** A tool call that needs the user's consent. */
export interface ConsentRequest {
  kind: "tool" | "mcp-tool";
  /** The name that the model used. */
  name: string;
  /** For `mcp-tool`: the server, and its own name for the tool. */
  server?: string;
  tool?: string;
  /** The registry's `sessionId`, and the provider's id of the call, where they were given. */
  sessionId?: string;
  callId?: string;
  /** The full, unredacted input that the tool would get. Log `preview` instead. */
  input?: unknown;
  /** The input as JSON, with secrets hidden, cut to 240 characters. */
  preview: string;
  /**
   * The full, unredacted command line, if the tool runs one. Show all of it: the end of a command matters as much as
   * its start.
   */
  command?: string;
  /** Why the policy asks. */
  reason: string;
  rule?: string;
}

/**
 * The user's answer. `allow-session` also covers later calls of this tool under the same rule, and for a shell, only
 * those with the same command line.
 */
export type ConsentAnswer = "allow-once" | "allow-session" | "deny";

/** A plugin that asks the user for consent. It gets one request at a time. If it throws, the call is refused. */
export interface Consent {
  name: string;
  ask(request: ConsentRequest, options: { signal?: AbortSignal }): ConsentAnswer | Promise<ConsentAnswer>;
}

/** What a caller gives with a call. */
export interface CallOptions extends CallContext {
  /**
   * True if the user has already approved this call. It satisfies an "ask", but never overrides a "deny". It is not
   * passed to tools or middleware.
   */
  approved?: boolean;
  /** Set to false if the model will not see this call's result. Pending updates are then kept for a later one. */
  appendUpdates?: boolean;
}

/** What a registry remembers of a conversation, as JSON. */
export interface RegistryState {
  version: 1;
  /** The tools that `search_tools` found, oldest first. */
  found: string[];
  /** The results that were cut, oldest first. */
  results: { id: string; text: string }[];
  /** Hashes of what the user allowed for the session. */
  consent: string[];
  /** What the model has been offered and told, so that a resumed conversation sends the same tools. */
  offered?: Json;
}

/** Something that has changed since a conversation began. */
export interface Update {
  /** A sentence for the model. It must hold no unquoted text from a server or a file. */
  message: string;
  /** The text as the model last saw it; `after` is the current text. The model gets the differing lines, quoted. */
  before?: string;
  after?: string;
}

/** A tool call, as middleware sees it. */
export interface ToolCall {
  tool: Tool;
  input: unknown;
  context: CallContext;
}

/** Wraps a call. `next` validates, checks and runs it, so an input that middleware changes is still checked. */
export type Middleware = (
  call: ToolCall,
  next: (input?: unknown) => Promise<ToolResult>,
) => Promise<ToolResult>;

/** What a registry is made of. */
export interface RegistryOptions {
  /** Sources of tools. If two tools share a name, the host's wins over a server's, and otherwise the earlier wins. */
  sources?: ToolSource[];
  /** The host's own tools. They come before the sources'. */
  tools?: Tool[];
  /**
   * Decides which calls may run. Without `policy` and `consent`, every call runs unless `grants` stop it. With
   * `policy` but no `consent`, a call that needs asking is refused.
   */
  policy?: Policy;
  consent?: Consent;
  /** The default handler for calls that pass no `onElicit`. */
  onElicit?: CallContext["onElicit"];
  /** Named in each request for consent. */
  sessionId?: string;
  /** Called at each tool call, for permissions that change during a conversation. Pass a skill session's `grants`. */
  grants?(tool: Tool): ToolGrants;
  /** Functions that wrap each call, outermost first. */
  middleware?: Middleware[];
  /** The workspace for the path rules of views and grants, when there is no `policy`. Default: this process's. */
  workspace?: Workspace;
  /** A longer result is cut, and `read_result` gives the rest. Default: 25,000. */
  maxResultTokens?: number;
  /** A call is refused if checking its input against a JSON Schema takes longer. Default: 500. */
  maxValidationMs?: number;
  /**
   * How tools are offered to the model. Default: `list`. In the other modes, `list()` always gives what it first
   * gave, and the model learns of changes through `updates()`.
   */
  toolSearch?: ToolSearch;
  /**
   * Tools to keep out of the list until `search_tools` finds them, unless they have `alwaysLoad`. Default: none
   * under `toolSearch: "list"`, and otherwise servers' tools and those of any source that has over 50.
   */
  defer?(tool: Tool): boolean;
  /**
   * Adds the host's own messages to `updates()`, such as the instructions of a server that started late. It must
   * give each message once, and all of them when `again` is true.
   */
  moreUpdates?(options: { again: boolean }): Update[];
  /** A second ranker for `search_tools`. Its ranking is merged with the built-in one. */
  ranker?: Ranker;
}

/** What a view keeps of its registry, as permission rules. */
export interface RegistryViewOptions {
  /** Rules for the tools that the view keeps. Absent: every tool. Empty: none. */
  allow?: readonly string[];
  /** Rules for what the view may not use. */
  deny?: readonly string[];
  /** @deprecated Use `allow`. If both are given, a call must pass both. */
  allowedTools?: readonly string[];
  /** @deprecated Use `deny`. If both are given, both apply. */
  disallowedTools?: readonly string[];
}

/** Combines tools from several sources into one list, and checks permissions for every call. */
export interface Registry extends ToolRouter {
  readonly toolSearch: ToolSearch;
  list(options?: ListOptions): Promise<Tool[]>;
  revision(): number | undefined;
  /** Returns the tools of all sources, listed or deferred. Calling it never freezes the tool list, as `list()` can. */
  available(): Promise<Tool[]>;
  /**
   * Returns what has changed since the model was last told, as text to append to the conversation, or "". `call`
   * already appends this to its result, so call `updates` only before a user message. With `again`, it returns every
   * change since the first `list()`, for a compacted history. Always "" under `toolSearch: "list"`.
   */
  updates(options?: { again?: boolean; signal?: AbortSignal }): Promise<string>;
  /** Runs a tool. Any failure is returned as an error result. Rejects only when `context.signal` aborts. */
  call(name: string, input: unknown, context?: CallOptions): Promise<ToolResult>;
  /**
   * Returns what `call` would decide, after validation, views and grants. It runs neither the tool nor middleware, and
   * does not ask the user.
   */
  check(name: string, input: unknown): Promise<Decision>;
  /** Like `check`, for a tool that a harness runs itself. The policy, views and grants apply as to any other tool. */
  checkExternal(tool: ExternalTool, input: unknown): Promise<Decision>;
  /** Returns a restricted registry that shares this one's policy and consent. A tool that it hides cannot be called. */
  view(options: RegistryViewOptions): Registry;
  /** The found tools and cut results of this registry or view. With `consent`, also the answers of `allow-session`. */
  saveState(options?: { consent?: boolean }): RegistryState;
  /**
   * Merges in a state from `saveState`, which may come from another process. Throws `state-invalid` for anything else.
   */
  restoreState(state: RegistryState): void;
  /** Returns the diagnostics as of the last `list()` or `call()`. */
  diagnostics(): Diagnostic[];
  /** Calls `onChange` whenever `list()` may give something new. Returns a function that stops it. */
  subscribe(onChange: () => void): () => void;
  /** Stops following the sources, and does not close them. */
  close(): void;
}
