import {
  abortable,
  type CallContext,
  type Diagnostic,
  errorMessage,
  type JsonSchema,
  SaddleryError,
} from "@saddlery/contracts";
import { listingCache } from "./cache.js";
import type { Connection } from "./connection.js";
import type { Limits } from "./limits.js";
import type { Surroundings } from "./link.js";
import type { Listing } from "./listing.js";
import type { LoginLookup } from "./logins.js";
import { createRedactor, type Redactor } from "./redactor.js";
import type { ResolvedServer } from "./resolve.js";
import type { OpenLogin, ServerStatus } from "./types.js";
import type { Json } from "./wire.js";

const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 30_000;
/** A call waits out a backoff this short, and fails at once during a longer one. */
const MAX_CALL_WAIT_MS = 2000;

/** One configured server, across all its starts and stops. */
export interface Member {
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
  /** The first start, while it is under way. `done` never rejects. */
  discovery(): { since: number; done: Promise<unknown> } | undefined;
  request(method: string, params: Json, context: CallContext, inputSchema?: JsonSchema): Promise<Json>;
  login(open: OpenLogin): Promise<void>;
  isBusy(): boolean;
  /** Takes no more calls, and closes after the running ones. */
  retire(): Promise<void>;
  close(): Promise<void>;
}

/** `predecessor` resolves when the server that this one replaces is gone. */
export function createMember(
  server: ResolvedServer,
  pool: Surroundings,
  onChange: (toolsChanged: boolean) => void,
  predecessor?: Promise<void>,
): Member {
  const { name, config, warnings } = server;
  const { limits } = pool;
  const cache = server.fault ? undefined : listingCache(server, pool);
  const redactor = createRedactor(server.secrets, limits);
  let listing: Listing | undefined;
  let protocol: Listing["protocol"] | undefined;
  let state: ServerStatus["state"] = "idle";
  let trouble: Pick<ServerStatus, "error" | "stderr"> = {};
  let cacheFault: string | undefined;
  let relistFault: string | undefined;
  const refusals = new Set<string>();

  const life = new AbortController();
  const connections = new Set<Connection>();
  let current: Connection | undefined;
  let starting: { since: number; done: Promise<Connection> } | undefined;
  let previousGone = predecessor;
  let failures = 0;
  let retryAt = 0;
  let calls = 0;
  let onQuiet: (() => void) | undefined;
  let idleTimer: NodeJS.Timeout | undefined;

  const setState = (next: typeof state, toolsChanged = false): void => {
    if (state === "closed") return;
    state = next;
    onChange(toolsChanged);
  };
  const useCache = (action: () => void): void => {
    try {
      action();
    } catch (error) {
      cacheFault = errorMessage(error);
    }
  };
  const setListing = (next: Listing, source: Connection): boolean => {
    const isNew = JSON.stringify(next) !== JSON.stringify(listing);
    if (isNew) listing = next;
    protocol = next.protocol;
    relistFault = undefined;
    useCache(() => cache?.write(source.login(), next));
    return isNew;
  };
  /** Nothing starts in a connection's place until it is gone, unless it still has calls to finish. */
  const release = (connection: Connection): void => {
    if (current === connection) current = undefined;
    if (!connections.has(connection)) return;
    const gone = connection.drain().then(() => void connections.delete(connection));
    if (config.transport === "stdio") previousGone = gone;
  };
  const fail = (reason: string, connection: Connection | undefined, next: typeof state = "failed"): void => {
    // The first retry is immediate.
    retryAt =
      Date.now() + (failures === 0 ? 0 : Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS));
    failures++;
    const stderr = redactor.tailExcerpt(connection?.stderr().trim() ?? "");
    const cause = redactor.excerpt(reason).trimEnd();
    trouble = life.signal.aborted
      ? {}
      : {
          error: [cause.endsWith(".") ? cause : `${cause}.`, ...warnings.map(({ message }) => message)].join(
            " ",
          ),
          ...(stderr && { stderr }),
        };
    if (connection) release(connection);
    setState(next);
  };
  const restartIdleTimer = (): void => {
    clearTimeout(idleTimer);
    if (pool.idleMs === undefined || state === "closed") return;
    idleTimer = setTimeout(() => {
      if (calls > 0 || !current) return;
      release(current);
      setState("idle");
    }, pool.idleMs).unref();
  };

  async function start(onLogin: OpenLogin | undefined): Promise<Connection> {
    let connection: Connection | undefined;
    try {
      if (server.fault) throw new Error(server.fault);
      const [{ openConnection }, { setTimeout: sleep }] = await Promise.all([
        import("./connection.js"),
        import("node:timers/promises"),
        previousGone,
      ]);
      if (retryAt > Date.now()) await sleep(retryAt - Date.now(), undefined, { signal: life.signal });
      life.signal.throwIfAborted();
      refusals.clear();
      const opened: Connection = openConnection({
        server,
        pool,
        protocol,
        onLogin,
        redactor,
        onRefused: (reason) => refusals.add(reason),
        onListingFailed(reason) {
          if (current === opened) relistFault = redactor.excerpt(reason);
        },
        onListing: (next) => current === opened && setListing(next, opened) && onChange(true),
        onLost: (reason) => current === opened && fail(reason, opened),
      });
      connection = opened;
      connections.add(opened);
      const toolsChanged = setListing(await opened.ready, opened);
      [current, starting, trouble] = [opened, undefined, {}];
      restartIdleTimer();
      setState("ready", toolsChanged);
      return opened;
    } catch (error) {
      [starting, protocol] = [undefined, undefined];
      const needsLogin = /^(SSE error: .*)?it needs a login/.test(errorMessage(error));
      if (!life.signal.aborted) useCache(() => cache?.remove(connection?.login()));
      fail(errorMessage(error), connection, needsLogin ? "needs-login" : "failed");
      throw new SaddleryError(
        needsLogin ? "login-required" : "server-failed",
        `The server "${name}" is not available: ${trouble.error}`,
      );
    }
  }

  function connect(onLogin = pool.onLogin): Promise<Connection> {
    if (starting) return starting.done;
    const done = Promise.resolve(onLogin).then(start);
    done.catch(() => {});
    starting = { since: Date.now(), done };
    setState("starting");
    return done;
  }

  function connectForCall(signal: AbortSignal | undefined): Promise<Connection> {
    const wait = retryAt - Date.now();
    if (starting || wait <= MAX_CALL_WAIT_MS) return abortable(connect(), signal);
    throw new SaddleryError(
      "server-failed",
      `The server "${name}" is not available: ${trouble.error} It can be tried again in ${Math.ceil(wait / 1000)} s.`,
    );
  }

  const close = async (): Promise<void> => {
    setState("closed");
    life.abort(new Error("it was stopped"));
    clearTimeout(idleTimer);
    await Promise.all([...connections].map((connection) => connection.close()));
    await cache?.settled?.();
  };

  /** A remote server may offer each user other tools, so only the listing of the stored login is taken. */
  function restore(lookup: LoginLookup): void {
    const cached = lookup && cache?.read(lookup.login);
    protocol = cached?.listing.protocol;
    if (!cached?.isFresh) return;
    listing = cached.listing;
    state = "cached";
  }

  let isRestoring = false;
  async function restoreLater(pending: Promise<LoginLookup>): Promise<void> {
    isRestoring = true;
    const lookup = await pending;
    isRestoring = false;
    // A login or a close came first.
    if (state !== "idle" || listing) return;
    restore(lookup);
    if (listing) onChange(true);
  }

  let restored = Promise.resolve();
  const lookup = cache?.prepare();
  if (lookup instanceof Promise) restored = restoreLater(lookup);
  else restore(lookup);

  function discover(again = false): void {
    if (isRestoring) void restored.then(() => discover(again));
    else if (!listing && (state === "idle" || (again && trouble.error))) void connect();
  }

  return {
    server,
    limits,
    redactor,
    restored,
    discover,
    close,
    listing: () => listing,
    isBusy: () => calls > 0,
    status: () => ({
      name,
      state,
      transport: config.transport,
      ...(protocol && { protocol }),
      ...(state === "ready" && current?.pid() && { pid: current.pid() }),
      ...trouble,
    }),
    diagnostics() {
      const about = (code: string, severity: Diagnostic["severity"], text: string): Diagnostic => ({
        code,
        severity,
        message: `The server "${name}": ${text}`,
      });
      const { error, stderr } = trouble;
      const unwritable = cacheFault ?? cache?.fault?.();
      return [
        ...warnings,
        ...(error
          ? [
              about(
                state === "needs-login" ? "login-required" : "server-failed",
                "error",
                stderr ? `${error} It wrote:\n${stderr}` : error,
              ),
            ]
          : []),
        ...(listing?.problems ?? []).map(({ code, text }) =>
          about(code, "warning", `${redactor.redact(text)}.`),
        ),
        ...[...refusals].map((reason) => about("message-refused", "warning", `${reason}.`)),
        ...(relistFault
          ? [
              about(
                "tool-list-stale",
                "warning",
                `its last list of tools stands, since a new one failed: ${relistFault}`,
              ),
            ]
          : []),
        ...(unwritable ? [about("cache-unwritable", "warning", unwritable)] : []),
      ];
    },
    discovery: () =>
      starting && !listing ? { since: starting.since, done: starting.done.catch(() => {}) } : undefined,

    async request(method, params, context, inputSchema) {
      context.signal?.throwIfAborted();
      calls++;
      try {
        for (let attempt = 1; ; attempt++) {
          const connection = current ?? (await connectForCall(context.signal));
          try {
            const result = await connection.request(method, params, context, inputSchema);
            failures = 0;
            return result;
          } catch (error) {
            // Only a request that never arrived is sent again, and only once.
            if (!(error instanceof SaddleryError && error.code === "server-unreachable")) throw error;
            if (current === connection) fail(error.message, connection);
            if (attempt === 2) throw error;
          }
        }
      } finally {
        restartIdleTimer();
        if (--calls === 0) onQuiet?.();
      }
    },

    async login(open) {
      await starting?.done.catch(() => {});
      if (current) release(current);
      retryAt = 0;
      await connect(open);
    },

    async retire() {
      if (calls > 0) {
        await new Promise<void>((quiet) => {
          onQuiet = quiet;
        });
      }
      await close();
    },
  };
}
