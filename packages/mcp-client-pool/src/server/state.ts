import type { Connection } from "../connection/connection.js";

/** Why a server is not running. Its texts are cut and redacted. */
export interface Failure {
  /** The code of its diagnostic, and of the error that a call gets. */
  code: string;
  error: string;
  stderr?: string;
}

/** A start that is under way. */
export interface Start {
  since: number;
  done: Promise<Connection>;
}

/** The lifecycle state of one server. A failure is reported until a later start succeeds. */
export type ServerState =
  /** The cache is being consulted, which waits for the host's token store. */
  | { name: "restoring" }
  /** Not running, until it is next needed. */
  | { name: "idle" }
  /** Never started, and its tools are known from the cache. */
  | { name: "cached" }
  | { name: "starting"; start: Start; failure: Failure | undefined }
  | { name: "ready"; connection: Connection }
  | { name: "failed" | "needs-login"; failure: Failure }
  | { name: "closed"; failure: Failure | undefined };

const TRANSITIONS: Record<ServerState["name"], readonly ServerState["name"][]> = {
  restoring: ["idle", "cached", "starting", "closed"],
  idle: ["starting", "closed"],
  cached: ["starting", "closed"],
  starting: ["ready", "failed", "needs-login", "closed"],
  ready: ["idle", "starting", "failed", "closed"],
  failed: ["starting", "closed"],
  "needs-login": ["starting", "closed"],
  closed: [],
};

/**
 * Whether the transition is allowed. Work that ends late, such as a start that finishes after a close, asks for one
 * that is not.
 */
export function mayFollow(current: ServerState, next: ServerState): boolean {
  return TRANSITIONS[current.name].includes(next.name);
}

export function failureOf(state: ServerState): Failure | undefined {
  return "failure" in state ? state.failure : undefined;
}
