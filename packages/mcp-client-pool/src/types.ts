import type {
  Diagnostic,
  JsonSchema,
  McpServerConfig,
  McpTransport,
  ToolSource,
  Workspace,
} from "@saddlery/contracts";
import type { TokenStore } from "./token-store.js";

/** How one server is doing. Holds no secret. */
export interface ServerStatus {
  name: string;
  /** `cached`: its tools are known and it has not been started. `idle`: not running, until it is next needed. */
  state: "idle" | "cached" | "starting" | "ready" | "failed" | "needs-login" | "closed";
  transport: McpTransport;
  protocol?: "legacy" | "modern";
  toolCount: number;
  /** Of a running stdio server. */
  pid?: number;
  error?: string;
  /** The end of what a failed stdio server wrote there. */
  stderr?: string;
}

/** A server's question for the user. */
export interface Elicitation {
  server: string;
  message: string;
  /** A flat object schema of what it asks for. */
  requestedSchema: JsonSchema;
}

/** The user's answer. Fields that are left out take the schema's defaults. */
export interface ElicitationAnswer {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, string | number | boolean | string[]>;
}

/** Sends the user to a login page. The pool waits for the browser to come back to it on loopback. */
export type OpenLogin = (request: { server: string; url: string }) => unknown;

/** What a pool connects to, and how. */
export interface PoolOptions {
  servers: Record<string, McpServerConfig>;
  /** Gives `${VAR}`, the children's base environment and their folder. Default: this process's. */
  workspace?: Workspace;
  /** Keeps tool lists here, so that a later pool starts a server only at its first call. Each login has its own. */
  cacheDir?: string;
  /** An older list is fetched anew. Default: a day. */
  cacheMaxAgeMs?: number;
  /** How long after a server's start `tools()` still waits for it. Default: 5,000. */
  graceMs?: number;
  /** Start a server only when `tools()`, of the pool or of a view, asks for it. */
  lazy?: boolean;
  /** Stop a server that has had no call for this long. Its next call starts it again. Default: never. */
  idleMs?: number;
  /** A larger message, event or HTTP body ends the connection. Default: 64 MiB. */
  maxMessageBytes?: number;
  /** A message that nests deeper is dropped. In a list of tools, only the deep tool is. Default: 256. */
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
  /** How many pages of that list are read. Default: 1,000. */
  maxToolPages?: number;
  /** How much of that list is kept, over all its pages. Default: 32 MiB. */
  maxToolListBytes?: number;
  /** A tool whose name, input schema and annotations are larger is skipped. Default: 256 KiB. */
  maxToolBytes?: number;
  /** A tool's description is cut here. Default: 64 KiB. */
  maxDescriptionBytes?: number;
  /** A server's instructions are cut here. Default: 64 KiB. */
  maxInstructionsBytes?: number;
  /** An error's text, a progress message and the quoted end of stderr are cut here. Default: 4 KiB. */
  maxErrorBytes?: number;
  /** A failed result is cut here, since all of it is searched for secrets. Default: 4 MiB. */
  maxFailedResultBytes?: number;
  /** A larger answer during a login (metadata, a registration, tokens) fails the login. Default: 256 KiB. */
  maxLoginBytes?: number;
  /** What becomes of a tool whose name a provider would refuse. Default: `shorten`, with a stable hash. */
  unfitNames?: "shorten" | "skip";
  /** Folders to tell servers about. Default: none, since some servers let these replace their own settings. */
  roots?: string[];
  /** End the servers on SIGINT, SIGTERM and SIGHUP too. They always end when the process exits. */
  handleSignals?: boolean;
  /** Default: files in the user's state folder. */
  tokenStore?: TokenStore;
  /** Without it, a server that needs a login waits in `needs-login`. */
  onLogin?: OpenLogin;
  /** Without it, servers are told that nobody can be asked. */
  onElicit?(question: Elicitation): ElicitationAnswer | Promise<ElicitationAnswer>;
  onStatus?(status: ServerStatus): void;
}

/** Some of a pool's servers. */
export interface PoolView extends ToolSource {
  diagnostics(): Diagnostic[];
  subscribe(onChange: () => void): () => void;
  /** In the order of the config. */
  status(): ServerStatus[];
  /** What the servers say about using them, for a system prompt. */
  instructions(): { server: string; text: string }[];
  /** Resolves once no server is starting, however long past the grace period that is. */
  settled(): Promise<void>;
}

/** Connections to many servers. `tools()` rejects only if a `required` server has failed. */
export interface Pool extends PoolView {
  /** Shares the pool's connections, and needs no closing. */
  view(servers: readonly string[]): PoolView;
  /** Takes the complete new list. Restarts what changed or had failed; running calls finish first. */
  reload(servers: Record<string, McpServerConfig>): Promise<void>;
  /** Connects to a remote server, logging in through `open` if it asks for that. */
  login(server: string, open: OpenLogin): Promise<void>;
  /** Ends every server's process tree. Harmless to repeat. */
  close(): Promise<void>;
}
