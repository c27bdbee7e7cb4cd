import {
  abortable,
  type CallContext,
  type Diagnostic,
  errorMessage,
  type JsonSchema,
  SaddleryError,
} from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import { createKnownListing } from "../cache/known-listing.js";
import type { ResolvedServer } from "../config/resolve.js";
import type { Connection } from "../connection/connection.js";
import type { PoolContext } from "../connection/connector.js";
import { isRefusal, type Json } from "../connection/protocol-client.js";
import { isBlocked } from "../http/blocked.js";
import type { Limits } from "../limits.js";
import type { Listing } from "../listing/listing.js";
import { createRedactor, type Redactor } from "../redactor.js";
import type { OpenLogin, ServerStatus } from "../types.js";
import { createWorkCounter } from "../work-counter.js";
import { createBackoff } from "./backoff.js";
import { createServerReport } from "./report.js";
import { type Failure, failureOf, mayFollow, type ServerState, type Start } from "./state.js";

/** The longest backoff that a call waits for. If more than this remains, the call fails at once. */
const MAX_CALL_WAIT_MS = 2000;

/** One configured server, across all its starts and stops. */
export interface PooledServer {
  server: ResolvedServer;
  limits: Limits;
  redactor: Redactor;
  /** Resolves once the cache has been consulted, which may wait for the host's token store. Never rejects. */
  restored: Promise<void>;
  listing(): Listing | undefined;
  status(): Omit<ServerStatus, "toolCount">;
  diagnostics(): Diagnostic[];
  /** Starts the server if its tools are not known yet. With `again`, also if it had failed. */
  discover(again?: boolean): void;
  /** Starts a failed server now, ignoring its backoff. Does nothing if its config is invalid or forbidden. */
  retry(): void;
  /** The start that is under way. */
  pendingStart(): Start | undefined;
  /** Resolves once a server that has listed its tools has listed its skills too, or failed to. */
  skillsListed(): Promise<void>;
  /** When its latest start began. */
  startedAt(): number;
  request(method: string, params: Json, context: CallContext, inputSchema?: JsonSchema): Promise<Json>;
  /** Replaces the connection with one that uses the stored login, or logs in through `open`. */
  reconnect(open?: OpenLogin): Promise<void>;
  isBusy(): boolean;
  /** Takes no more calls, and closes after the running ones. */
  retire(): Promise<void>;
  close(): Promise<void>;
}

/** Whether the server responds to a ping. An error response, such as "method not found", counts too. */
function answersPing(connection: Connection, context: CallContext): Promise<boolean> {
  return connection.request("ping", {}, context).then(() => true, isRefusal);
}

/** Creates the pool's entry for one server. `predecessor` resolves when the server that this one replaces is gone. */
export function createPooledServer(
  server: ResolvedServer,
  pool: PoolContext,
  onChange: (toolsChanged: boolean) => void,
  predecessor?: Promise<void>,
): PooledServer {
  const redactor = createRedactor(server.secrets, pool.limits);
  const known = createKnownListing(server, pool);
  const report = createServerReport(server, known, redactor);
  const backoff = createBackoff();
  const calls = createWorkCounter();
  const life = new AbortController();
  /** The current connection, and earlier ones that still have calls to finish. */
  const connections = new Set<Connection>();
  let previousGone = predecessor;
  let idleTimer: NodeJS.Timeout | undefined;
  let listingSkills: Promise<void> | undefined;
  let startedAt = 0;

  const atRest = (): ServerState => ({ name: known.current() ? "cached" : "idle" });
  const restoring = known.restore();
  let state: ServerState = restoring ? { name: "restoring" } : atRest();
  const restored = restoring?.then(finishRestoring) ?? Promise.resolve();

  const isCurrent = (connection: Connection): boolean =>
    state.name === "ready" && state.connection === connection;
  const hasFailed = (): boolean => state.name === "failed" || state.name === "needs-login";
  const unavailable = ({ code, error }: Failure): SaddleryError =>
    new SaddleryError(code, `The server "${server.name}" is not available: ${error}`);

  function enter(next: ServerState, toolsChanged = false): void {
    if (!mayFollow(state, next)) return;
    state = next;
    onChange(toolsChanged);
  }

  function finishRestoring(): void {
    // A login or a close may have come first.
    if (state.name !== "restoring") return;
    // Notify only if the cache had a listing. `restoring` is already shown as `idle`, so becoming idle changes
    // nothing visible.
    if (known.current()) enter({ name: "cached" }, true);
    else state = { name: "idle" };
  }

  /** Closes a connection after its running calls. A local server's next process waits for that. */
  function release(connection: Connection): void {
    const gone = connection.drain().then(() => void connections.delete(connection));
    if (server.config.transport === "stdio") previousGone = gone;
  }

  function fail(code: string, reason: string, connection: Connection | undefined): Failure {
    const failure = report.describeFailure(code, reason, connection?.stderr());
    backoff.recordFailure();
    if (connection) release(connection);
    enter({ name: code === "login-required" ? "needs-login" : "failed", failure });
    return failure;
  }

  /** Stops a healthy server. Its next call starts it again. */
  function stop(): void {
    if (state.name !== "ready") return;
    release(state.connection);
    enter({ name: "idle" });
  }

  function restartIdleTimer(): void {
    clearTimeout(idleTimer);
    if (pool.idleMs === undefined || state.name === "closed") return;
    idleTimer = setTimeout(() => {
      if (!calls.isBusy() && !listingSkills) stop();
    }, capDelay(pool.idleMs)).unref();
  }

  function takeListing(listing: Listing, source: Connection): boolean {
    report.setRelistFault(undefined);
    return known.update(listing, source.login());
  }

  function takeLaterListing(listing: Listing, source: Connection): void {
    if (!isCurrent(source)) return;
    const isNew = takeListing(listing, source);
    if (isNew) onChange(true);
  }

  function followSkills(withSkills: Promise<Listing>, source: Connection): void {
    const following = withSkills.then((listing) => {
      takeLaterListing(listing, source);
      if (listingSkills === following) listingSkills = undefined;
      restartIdleTimer();
    });
    listingSkills = following;
  }

  async function open(onLogin: OpenLogin | undefined): Promise<Connection> {
    if (server.fault) throw server.fault;
    const [{ openConnection }, { setTimeout: sleep }] = await Promise.all([
      import("../connection/connection.js"),
      import("node:timers/promises"),
      previousGone,
    ]);
    if (backoff.remainingMs() > 0) await sleep(backoff.remainingMs(), undefined, { signal: life.signal });
    life.signal.throwIfAborted();
    report.clearRefusals();
    const connection: Connection = openConnection({
      server,
      pool,
      protocol: known.protocol(),
      onLogin,
      redactor,
      onRefused: report.addRefusal,
      onListingFailed(reason) {
        if (isCurrent(connection)) report.setRelistFault(reason);
      },
      onListing: (listing) => takeLaterListing(listing, connection),
      onLost(reason) {
        if (isCurrent(connection)) fail("server-failed", reason, connection);
      },
    });
    connections.add(connection);
    return connection;
  }

  async function start(onLogin: OpenLogin | undefined): Promise<Connection> {
    let connection: Connection | undefined;
    try {
      connection = await open(onLogin);
      const { listing, withSkills } = await connection.ready;
      const toolsChanged = takeListing(listing, connection);
      if (withSkills) followSkills(withSkills, connection);
      restartIdleTimer();
      enter({ name: "ready", connection }, toolsChanged);
      return connection;
    } catch (error) {
      if (!life.signal.aborted) known.invalidate(connection?.login());
      throw unavailable(
        fail(isBlocked(error) ? error.code : "server-failed", errorMessage(error), connection),
      );
    }
  }

  function connect(onLogin = pool.onLogin): Promise<Connection> {
    if (state.name === "starting") return state.start.done;
    startedAt = Date.now();
    const done = start(onLogin);
    // Nobody has to await a start, since a failure is recorded in the state. This prevents an unhandled rejection.
    done.catch(() => {});
    enter({ name: "starting", start: { since: startedAt, done }, failure: failureOf(state) });
    return done;
  }

  function connectForCall(signal: AbortSignal | undefined): Promise<Connection> {
    const failure = hasFailed() ? failureOf(state) : undefined;
    const wait = backoff.remainingMs();
    if (!failure || server.fault || wait <= MAX_CALL_WAIT_MS) return abortable(connect(), signal);
    const error = `${failure.error} It can be tried again in ${Math.ceil(wait / 1000)} s.`;
    throw unavailable({ code: "server-failed", error });
  }

  function discover(again = false): void {
    const isAtRest = state.name === "idle" || state.name === "cached";
    if (state.name === "restoring") void restored.then(() => discover(again));
    else if (known.needsFetch() && (isAtRest || (again && hasFailed()))) void connect();
  }

  async function close(): Promise<void> {
    enter({ name: "closed", failure: failureOf(state) });
    life.abort(new Error("it was stopped"));
    clearTimeout(idleTimer);
    await Promise.all([...connections].map((connection) => connection.close()));
    await known.settled();
  }

  return {
    server,
    limits: pool.limits,
    redactor,
    restored,
    discover,
    close,
    listing: known.current,
    isBusy: calls.isBusy,
    status: () => report.status(state),
    diagnostics: () => report.diagnostics(state),
    skillsListed: async () => listingSkills,
    startedAt: () => startedAt,
    pendingStart: () => (state.name === "starting" ? state.start : undefined),

    retry() {
      if (!hasFailed() || server.fault) return;
      backoff.skipWait();
      void connect();
    },

    async request(method, params, context, inputSchema) {
      context.signal?.throwIfAborted();
      calls.begin();
      try {
        if (state.name === "ready" && state.connection.needsReplacingFor(context)) stop();
        let refusal: unknown;
        for (let attempt = 1; ; attempt++) {
          const connection = state.name === "ready" ? state.connection : await connectForCall(context.signal);
          // Retry a refused request only if the new session answers a ping. Otherwise the old session was not the
          // cause, and the request may have run.
          if (refusal && !(await answersPing(connection, context))) throw refusal;
          try {
            const result = await connection.request(method, params, context, inputSchema);
            backoff.recordSuccess();
            return result;
          } catch (error) {
            // Only a request that never arrived is sent again, and only once.
            if (!(error instanceof SaddleryError && error.code === "server-unreachable")) throw error;
            if (isCurrent(connection)) fail("server-failed", error.message, connection);
            if (attempt === 2) throw error;
            refusal = error.cause;
          }
        }
      } finally {
        restartIdleTimer();
        calls.end();
      }
    },

    async reconnect(onLogin) {
      if (state.name === "starting") await state.start.done.catch(() => {});
      if (state.name === "ready") release(state.connection);
      backoff.skipWait();
      await connect(onLogin);
    },

    async retire() {
      if (calls.isBusy()) await calls.finished();
      await close();
      // Wait for the predecessor too. If this server is replaced before it starts, its successor must not run alongside
      // that earlier server.
      await predecessor;
    },
  };
}
