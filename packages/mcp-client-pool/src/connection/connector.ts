import type { ElicitationMode, SaddleryError, Workspace } from "@saddlery/contracts";
import type { Login } from "../auth/oauth-flow.js";
import type { ResolvedServer } from "../config/resolve.js";
import type { Limits } from "../limits.js";
import type { Redactor } from "../redactor.js";
import type { ExitGuard } from "../stdio/exit-guard.js";
import type { ProcessTable } from "../stdio/process-table.js";
import type { OpenLogin, PoolOptions } from "../types.js";
import type { Inbox } from "./inbox.js";
import type { ClientHooks, ProtocolClient } from "./protocol-client.js";

/** What a pool shares with its connections. */
export interface PoolContext extends PoolOptions {
  workspace: Workspace;
  elicitation: ElicitationMode[];
  limits: Limits;
  guard: ExitGuard;
  processes: ProcessTable;
}

export interface ConnectorOptions {
  server: ResolvedServer;
  pool: PoolContext;
  hooks: ClientHooks;
  inbox: Inbox;
  redactor: Redactor;
  /** The protocol that the server used last time. */
  protocol?: ProtocolClient["protocol"];
  onLogin?: OpenLogin;
  /** Aborts when the connection ends, for whatever reason. */
  signal: AbortSignal;
  /** Pauses the connection's timeouts while `work` waits for the user. */
  whileAskingUser<T>(work: () => Promise<T>): Promise<T>;
  /** Called with the login that requests are sent with from now on. */
  onLoginUsed(login: Login | undefined): void;
  /** Called when a request is blocked on our side. The SDKs may pass on only the error's message, and lose its code. */
  onBlocked(error: SaddleryError): void;
  onLost(reason: string): void;
}

/** The link to one server: a child process for stdio, or a URL for HTTP. */
export interface Connector {
  pid?: number;
  handshake(): Promise<ProtocolClient>;
  stderr?(): string;
  /** Can be called at any stage. Resolves once the process or session is gone. */
  close(): Promise<void>;
}
