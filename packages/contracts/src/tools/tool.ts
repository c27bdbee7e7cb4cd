import type { Diagnostic } from "../diagnostic.js";
import type { ElicitationHandler } from "../mcp/elicitation.js";

/** A JSON Schema object, of any draft. */
export type JsonSchema = { [keyword: string]: unknown };

/** One part of a tool's result, as in MCP. `data` and `blob` are base64. */
export type Content =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | { type: "audio"; data: string; mimeType: string }
  | { type: "resource_link"; uri: string; name: string; description?: string; mimeType?: string }
  | { type: "resource"; resource: { uri: string; mimeType?: string; text?: string; blob?: string } };

/** What a call gives the model, as in MCP. */
export interface ToolResult {
  content: Content[];
  /** The call failed in a way that the model should see and can act on. */
  isError?: boolean;
  structuredContent?: unknown;
  /**
   * Set on a `search_tools` result when a provider's native tool search is used: the tools for that provider to load.
   * `content` describes the same tools as text, for callers that ignore this field.
   */
  foundTools?: {
    provider: "anthropic" | "openai";
    tools: Pick<Tool, "name" | "description" | "inputSchema">[];
  };
}

/** What a tool claims about itself. Hints only: no permission depends on them. */
export interface ToolAnnotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** How far a running call has come. */
export interface ToolProgress {
  progress: number;
  total?: number;
  message?: string;
}

/** What a caller may pass along with a tool's input. */
export interface CallContext {
  signal?: AbortSignal;
  /** The provider's id of the model's tool call. */
  callId?: string;
  onProgress?(progress: ToolProgress): void;
  /**
   * True if a harness's own sub-agent makes the call, with a history separate from the main conversation. The call gets
   * a skill's full text, and leaves nested instructions and tool updates pending for the main conversation.
   */
  bySubagent?: boolean;
  /**
   * Answers the questions that an MCP server asks during this call, in place of the pool's handler. Pass one
   * function for all the calls of a session: that is how a pool knows that they have the same user.
   */
  onElicit?: ElicitationHandler;
}

/** An MCP tool's server and name as they were before being made legal for providers. */
export interface ToolOrigin {
  server: string;
  tool: string;
}

/** The fields of a tool's input that a rule's argument, such as `git *` in `Bash(git *)`, is matched against. */
export interface ToolSubject {
  /** The name of the field that holds a shell command line. */
  command?: string;
  /** The names of the fields that hold a path, or a list of paths. */
  paths?: string[];
  /** The name of the field that holds a name or a URL. */
  text?: string;
}

/** Something that a model can call. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  /** Present on the tools of MCP servers only. */
  origin?: ToolOrigin;
  annotations?: ToolAnnotations;
  /** A name for people. */
  title?: string;
  /** Describes the `structuredContent` of its results. */
  outputSchema?: JsonSchema;
  /** As in MCP. A tool whose `ui.visibility` lacks `model` is for an app, and no model gets it. */
  _meta?: Record<string, unknown>;
  /** Keeps this tool in the tool list when others are deferred behind `search_tools`. */
  alwaysLoad?: boolean;
  /** Set by a registry under `toolSearch: "anthropic"`: the provider keeps it from the model until it is found. */
  deferLoading?: boolean;
  /** The fields that permission rules judge. Without it, they are guessed from their names. */
  subject?: ToolSubject;
  /** Puts an input in its usual form, before it is validated and before permissions look at it. */
  normalizeInput?(input: unknown): unknown;
  /** Replaces validation against `inputSchema`. The returned value is what permissions check and `call` receives. */
  validateInput?(input: unknown): Promise<Validation>;
  call(input: unknown, context?: CallContext): Promise<ToolResult>;
}

/** A plugin that offers tools. */
export interface ToolSource {
  name: string;
  /** The current tools, in a stable order. */
  tools(): Promise<Tool[]>;
  /**
   * Called for a name that `tools()` did not return. Waits for anything that may still provide the tool, such as a slow
   * server. Resolves with the reason if the tool could belong to this source but is unavailable now.
   */
  awaitTool?(name: string): Promise<string | undefined>;
  diagnostics?(): Diagnostic[];
  /** Calls `onChange` whenever `tools()` may give something new. Returns a function that stops it. */
  subscribe?(onChange: () => void): () => void;
}

/** A reason to ask the user about a call, even if an allow rule covers it. */
export interface Caution {
  /** A clause for the user, which follows "because". */
  reason: string;
  /**
   * An approval for the session covers only later calls with the same scope, tool and command. Without a scope, every
   * call asks.
   */
  scope?: string;
}

/** Temporary changes to permissions, as rules. None of them overrides a policy's `deny` or `ask` rules. */
export interface ToolGrants {
  /** Calls that match these rules run without asking. */
  allow?: string[];
  deny?: string[];
  /** If set, calls that match none of these rules are denied. */
  only?: string[];
  /** Called for each call that is not denied. If it returns a caution, the user is asked. */
  review?(call: { tool: Tool; input: unknown; runsCode: boolean }): Promise<Caution | undefined>;
}

/** An input as its tool will see it, or what is wrong with it. */
export type Validation = { value: unknown } | { issues: string[] };

/** A model provider whose limits on tools are known. */
export type Provider = "openai" | "anthropic" | "gemini";

/** Options that fit a tool list to a provider and a request. */
export interface ListOptions {
  /** Adapts the schemas to this provider, and keeps to its limit on tools. */
  provider?: Provider;
  /** Tools beyond this number are deferred behind `search_tools`. Default: the provider's limit, or none. */
  maxTools?: number;
  /** How many other tools the request will have. They count against that limit. */
  otherTools?: number;
}

/**
 * How a model reaches the tools that wait behind `search_tools`. Under `list` a found tool joins the list. Under
 * the others the list never changes: `call` runs a found tool through `call_tool`, and `anthropic` and `openai`
 * have that provider load it.
 */
export type ToolSearch = "list" | "call" | "anthropic" | "openai";

/** What an agent loop needs of a registry. */
export interface ToolRouter {
  /** Default: `list`. */
  readonly toolSearch?: ToolSearch;
  /** The tools of all sources, whether they are listed or wait for a search. */
  available?(): Promise<Tool[]>;
  /**
   * A number that changes whenever `list()` may give something new, so that a loop need not list at each step.
   * Undefined if that cannot be known, because a source has no `subscribe`.
   */
  revision?(): number | undefined;
  list(options?: ListOptions): Promise<Tool[]>;
  call(name: string, input: unknown, context?: CallContext): Promise<ToolResult>;
}

/** A tool that a harness runs itself, as permission rules see it. */
export interface ExternalTool extends Pick<Tool, "name" | "subject"> {
  /** A second name that rules may use, such as `Bash` for a tool called `execute`. */
  alias?: string;
}

/** Whether a call may run, and why. */
export interface Verdict {
  decision: "allow" | "ask" | "deny";
  reason: string;
  /** The rule that decided, if one did. */
  rule?: string;
}

/** A router whose permission checks a loop can call, to ask the user itself. `createRegistry` returns one. */
export interface GatedRouter extends ToolRouter {
  check(name: string, input: unknown): Promise<Verdict>;
  checkExternal(tool: ExternalTool, input: unknown): Promise<Verdict>;
  call(name: string, input: unknown, context?: CallContext & { approved?: boolean }): Promise<ToolResult>;
}
