import type {
  AroundRequest,
  CallContext,
  Diagnostic,
  Elicitation,
  ElicitationAnswer,
  ElicitationMode,
  McpServerConfig,
  McpTransport,
  ServerSkills,
  ToolSource,
  Workspace,
} from "@saddlery/contracts";
import type { TokenStore } from "./auth/token-store.js";

/** The current status of one server. It contains no secrets. */
export interface ServerStatus {
  name: string;
  /** `cached`: its tools are known and it has not been started. `idle`: not running, until it is next needed. */
  state: "idle" | "cached" | "starting" | "ready" | "failed" | "needs-login" | "closed";
  transport: McpTransport;
  protocol?: "legacy" | "modern";
  toolCount: number;
  /** The process id of a running stdio server. */
  pid?: number;
  error?: string;
  /** The end of what a failed stdio server wrote to stderr. */
  stderr?: string;
}

/** Opens a login page for the user. The pool then waits for the browser's redirect on a loopback port. */
export type OpenLogin = (request: { server: string; url: string }) => unknown;

/** What a pool connects to, and how. */
export interface PoolOptions {
  servers: Record<string, McpServerConfig>;
  /**
   * Supplies the values of `${VAR}`, and the environment and folder that local servers start with. Default: this
   * process's. A backend must pass one, or its tenants can read the backend's environment.
   */
  workspace?: Workspace;
  /**
   * The folder in which lists of tools and skills are cached, so that a later pool starts a server only at its first
   * call. Each login has its own cached list. Default: the workspace's `store`, if it has one.
   */
  cacheDir?: string;
  /** How long a cached list stays fresh. A shorter `ttlMs` from the server takes precedence. Default: a day. */
  cacheMaxAgeMs?: number;
  /** Offer an expired list while the new one is fetched, instead of waiting for the server. Default: false. */
  staleWhileRevalidate?: boolean;
  /** How long `tools()` waits for a server, counted from when that server began to start. Default: 5,000. */
  graceMs?: number;
  /** Start a server only when `tools()`, of the pool or of a view, asks for it. */
  lazy?: boolean;
  /** Stop a server that has had no call for this long. Its next call starts it again. Default: never. */
  idleMs?: number;
  /** A larger message, event or HTTP body ends the connection. Default: 64 MiB. */
  maxMessageBytes?: number;
  /** A message nested more deeply is dropped. In a list of tools, only the deep tool is dropped. Default: 256. */
  maxMessageDepth?: number;
  /** A message with more JSON values ends the connection. Default: 2,000,000. */
  maxMessageValues?: number;
  /**
   * A message is dropped if it has more values outside a result's lists and `structuredContent`. The SDKs
   * validate those values, which is slow. Default: 50,000.
   */
  maxEnvelopeValues?: number;
  /** How many requests of one server may wait for our answer. More end the connection. Default: 1,000. */
  maxServerRequests?: number;
  /** How many entries of one server's list of tools are read. Default: 10,000. */
  maxTools?: number;
  /** How many pages of one server's list of tools or skills are read. Default: 1,000. */
  maxToolPages?: number;
  /** How many bytes of one server's list of tools are kept, over all its pages. Default: 32 MiB. */
  maxToolListBytes?: number;
  /** How many entries of one server's list of skills are kept. Default: 10,000. */
  maxSkills?: number;
  /** How many bytes of one server's list of skills are kept. Default: 32 MiB. */
  maxSkillListBytes?: number;
  /** A tool whose name, input schema and annotations are larger is skipped. Default: 256 KiB. */
  maxToolBytes?: number;
  /** A longer tool description is truncated. Default: 64 KiB. */
  maxDescriptionBytes?: number;
  /** Longer server instructions are truncated. Default: 64 KiB. */
  maxInstructionsBytes?: number;
  /** Error messages, progress messages and the quoted end of stderr are truncated to this size. Default: 4 KiB. */
  maxErrorBytes?: number;
  /** A larger failed tool result is truncated, since all of it must be searched for secrets. Default: 4 MiB. */
  maxFailedResultBytes?: number;
  /** A larger answer during a login (metadata, a registration, tokens) fails the login. Default: 256 KiB. */
  maxLoginBytes?: number;
  /** What to do with a tool whose name a model provider would reject. Default: `shorten`, which adds a stable hash. */
  unfitNames?: "shorten" | "skip";
  /**
   * The folders to offer to servers as MCP roots. Default: none, since some servers let roots replace their own
   * settings.
   */
  roots?: string[];
  /** End the servers on SIGINT, SIGTERM and SIGHUP too. They always end when the process exits. */
  handleSignals?: boolean;
  /** Where OAuth logins are stored. Default: the workspace's `store`, or else files in the user's state folder. */
  tokenStore?: TokenStore;
  /** Opens the login page when a server needs a login. Without it, such a server waits in the state `needs-login`. */
  onLogin?: OpenLogin;
  /**
   * Answers a server's questions to the user (MCP elicitation). It is used for calls that have no `onElicit` of their
   * own, and for questions asked outside any call.
   */
  onElicit?(
    question: Elicitation,
    options: { signal: AbortSignal },
  ): ElicitationAnswer | Promise<ElicitationAnswer>;
  /** The kinds of question that servers may ask the user. Default: `["form"]` with `onElicit`, and otherwise none. */
  elicitation?: ElicitationMode[];
  /**
   * Whether local servers may run. With `false`, a stdio server is not started, lists no tools, and fails with
   * `stdio-forbidden`. Default: true.
   */
  allowStdio?: boolean;
  /**
   * Called before every HTTP request: to a server, after a redirect, and during a login. If it throws or returns
   * anything but `true`, the request fails with `url-refused`.
   */
  vetUrl?(url: URL, context: { server: string }): boolean | Promise<boolean>;
  /**
   * Returns extra headers for each request to a remote server's own origin. They override configured headers, and are
   * redacted in errors. All calls must return headers for the same user. Setting this turns off the caching of remote
   * servers' tool lists.
   */
  headers?(request: {
    server: string;
    url: URL;
    signal: AbortSignal;
  }): Record<string, string> | undefined | Promise<Record<string, string> | undefined>;
  /** Wraps each request after the handshake, for example to trace it. */
  aroundRequest?: AroundRequest;
  onStatus?(status: ServerStatus): void;
}

/** Some of a pool's servers. */
export interface PoolView extends ToolSource {
  diagnostics(): Diagnostic[];
  subscribe(onChange: () => void): () => void;
  /** Returns the status of each server, in the order of the config. */
  status(): ServerStatus[];
  /** What the servers say about using them, for a system prompt. */
  instructions(): { server: string; text: string }[];
  /** Resolves once no server is starting, however long past the grace period that is. */
  settled(): Promise<void>;
}

/** Connections to many servers. `tools()` rejects only if a `required` server has failed. */
export interface Pool extends PoolView {
  /**
   * Returns a view of the named servers. It shares the pool's connections, and needs no closing. A `FullPool` also
   * takes `{ allow: servers }`.
   */
  view(servers: readonly string[]): PoolView;
  /** Replaces the whole set of servers. Those that changed or had failed are restarted; running calls finish first. */
  reload(servers: Record<string, McpServerConfig>): Promise<void>;
  /** Connects to a remote server, logging in through `open` if it asks for that. */
  login(server: string, open: OpenLogin): Promise<void>;
  /** Closes every connection, and ends each local server's process tree. It is safe to call more than once. */
  close(): Promise<void>;
  /** See `FullPool.retry`. A pool of your own may omit this method and the ones below it. */
  retry?: FullPool["retry"];
  beginLogin?: FullPool["beginLogin"];
  finishLogin?: FullPool["finishLogin"];
  request?: FullPool["request"];
  skills?: FullPool["skills"];
}

/** Selects the servers that a view includes. */
export interface PoolViewOptions {
  /** The names of servers. Absent: every server. Empty: none. */
  allow?: readonly string[];
}

/** What `createPool` gives: a `Pool` with all its optional methods. */
export interface FullPool extends Pool {
  /** Returns a view of the servers in `allow`. It shares the pool's connections, and needs no closing. */
  view(options?: PoolViewOptions): PoolView;
  /** @deprecated Use `view({ allow: servers })`. */
  view(servers: readonly string[]): PoolView;
  /** Starts the servers that had failed or needed a login, and no others. Waits for them up to `graceMs`. */
  retry(): Promise<void>;
  /**
   * Starts an OAuth login, and returns the URL to send the user to. The browser is then redirected to `redirectUrl`,
   * which you serve and where you call `finishLogin`.
   */
  beginLogin(server: string, options: { redirectUrl: string }): Promise<string>;
  /**
   * Completes a login that `beginLogin` started: stores the tokens and connects. Pass the URL that the browser was
   * redirected to, or just its path and query. Any pool with that server and the same token store can finish the login,
   * but only once, and within ten minutes.
   */
  finishLogin(callbackUrl: string | URL): Promise<{ server: string }>;
  /**
   * Sends any MCP request, such as `completion/complete`, and returns its result unvalidated. It starts the server if
   * needed. Limits, progress and questions work as for a tool call, but no permission rule is checked. If the server
   * refuses the request, this rejects with `request-failed`, whose `cause` has the JSON-RPC `code`.
   */
  request(
    server: string,
    method: string,
    params?: Record<string, unknown>,
    context?: CallContext,
  ): Promise<Record<string, unknown>>;
  /**
   * Returns the skill lists known so far, for the servers that have the Skills extension. It starts no server.
   * `mcpSkillSource` reads these lists.
   */
  skills(): ServerSkills[];
}
