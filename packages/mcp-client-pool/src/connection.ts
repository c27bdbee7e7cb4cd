import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  abortable,
  type CallContext,
  callSafely,
  errorMessage,
  type JsonSchema,
  SaddleryError,
  type ToolProgress,
} from "@saddlery/contracts";
import { createInbox } from "./inbox.js";
import type { Link, LinkOptions } from "./link.js";
import type { Listing } from "./listing.js";
import type { Login } from "./oauth-flow.js";
import { fetchListing } from "./pages.js";
import { openStdio } from "./stdio-link.js";
import { type ClientHooks, type Json, NEVER_MS, undelivered, type Wire, whyAnswerIsLost } from "./wire.js";

/** A server that announces a change after every listing must not keep the host listing. */
const RELIST_PAUSE_MS = 250;

export interface ConnectionOptions
  extends Pick<LinkOptions, "server" | "pool" | "redactor" | "protocol" | "onLogin"> {
  onListing(listing: Listing): void;
  /** The server announced a change, and then gave no new list. */
  onListingFailed(reason: string): void;
  /** A message was dropped. The reasons are few, and quote nothing from the server. */
  onRefused(reason: string): void;
  /** The server went away by itself, after it had started. */
  onLost(reason: string): void;
}

/** One life of a server: one process, or one session. */
export interface Connection {
  /** Resolves with the first listing, or rejects with why there is none. */
  ready: Promise<Listing>;
  /** The stored login that its requests are sent with. */
  login(): Login | undefined;
  pid(): number | undefined;
  stderr(): string;
  /** Rejects with `server-unreachable` if the request provably never arrived, and `outcome-unknown` if it may have run. */
  request(method: string, params: Json, context: CallContext, inputSchema?: JsonSchema): Promise<Json>;
  /** Closes once the running requests have finished. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export function openConnection(options: ConnectionOptions): Connection {
  const { server, pool, redactor } = options;
  const { startupTimeoutMs = 30_000, timeoutMs = 60_000, totalTimeoutMs = 3_600_000 } = server.config;
  const life = new AbortController();
  let wire: Wire | undefined;
  let link: Link | undefined;
  let login: Login | undefined;
  let closed: Promise<void> | undefined;
  let isReady = false;
  let running = 0;
  let onQuiet: (() => void) | undefined;
  let peopleAsked = 0;
  const clocks = new Set<NodeJS.Timeout>();

  /** A timer that does not run out while a person is being asked, and starts again once they answer. */
  const startClock = (ms: number, onExpiry: () => void): NodeJS.Timeout => {
    const timer = setTimeout(() => (peopleAsked > 0 ? timer.refresh() : onExpiry()), Math.min(ms, NEVER_MS));
    clocks.add(timer);
    return timer;
  };
  const stopClock = (timer: NodeJS.Timeout): void => {
    clearTimeout(timer);
    clocks.delete(timer);
  };
  async function withPerson<T>(work: () => Promise<T>): Promise<T> {
    peopleAsked++;
    try {
      return await work();
    } finally {
      peopleAsked--;
      for (const timer of clocks) timer.refresh();
    }
  }

  const close = (reason = "it was stopped"): Promise<void> => {
    life.abort(new Error(reason));
    closed ??= opened
      .then((opening) => opening.close())
      .catch(() => {})
      .then(() => wire?.close())
      .catch(() => {});
    return closed;
  };
  const onLost = (reason: string): void => {
    if (life.signal.aborted) return;
    void close(reason);
    if (isReady) options.onLost(reason);
  };

  const list = (from: Wire, timeout: number): Promise<Listing> =>
    fetchListing(from, {
      limits: pool.limits,
      redactor,
      timeout,
      isHttp: server.config.transport !== "stdio",
    });
  let isStale = false;
  let isListing = true;
  const relist = async (): Promise<void> => {
    if (isListing) return;
    isListing = true;
    while (isStale && wire && !life.signal.aborted) {
      isStale = false;
      try {
        options.onListing(await list(wire, Math.min(timeoutMs, NEVER_MS)));
      } catch (error) {
        options.onListingFailed(errorMessage(error));
      }
      await sleep(RELIST_PAUSE_MS, undefined, { ref: false });
    }
    isListing = false;
  };
  const { roots, onElicit, workspace } = pool;
  const hooks: ClientHooks = {
    roots: roots?.map((root) => ({
      uri: pathToFileURL(resolve(workspace.cwd, root)).href,
      name: basename(root),
    })),
    elicit:
      onElicit &&
      ((message, requestedSchema) =>
        withPerson(async () =>
          withContent(await onElicit({ server: server.name, message, requestedSchema })),
        )),
  };

  const progressListeners = new Map<number, (progress: ToolProgress) => void>();
  let lastProgressToken = 0;
  const inbox = createInbox(pool.limits, {
    onLost,
    onRefused: options.onRefused,
    onProgress: (token, progress) => progressListeners.get(token)?.(progress),
    onToolsChanged() {
      isStale = true;
      void relist();
    },
  });

  const linkOptions: LinkOptions = {
    ...options,
    hooks,
    inbox,
    signal: life.signal,
    withPerson,
    onLost,
    onLoginUsed(used) {
      login = used;
    },
  };
  const opened =
    server.config.transport === "stdio"
      ? openStdio(linkOptions)
      : import("./http-link.js").then(({ openHttp }) => openHttp(linkOptions));

  async function start(): Promise<Listing> {
    const deadline = startClock(startupTimeoutMs, () =>
      onLost(`it did not start within ${startupTimeoutMs} ms (startupTimeoutMs)`),
    );
    try {
      link = await opened;
      wire = await abortable(link.handshake(), life.signal);
      const listing = await abortable(list(wire, NEVER_MS), life.signal);
      [isReady, isListing] = [true, false];
      setImmediate(relist);
      return listing;
    } catch (error) {
      void close();
      throw error;
    } finally {
      stopClock(deadline);
    }
  }

  function failure(error: unknown, own: AbortSignal): unknown {
    const unknown = (why: string): SaddleryError => new SaddleryError("outcome-unknown", why);
    if (error instanceof SaddleryError)
      return error.code === "connection-lost" ? unknown(error.message) : error;
    if (own.aborted || life.signal.aborted)
      return unknown(errorMessage(own.aborted ? own.reason : life.signal.reason));
    const lost = whyAnswerIsLost(error);
    if (lost !== undefined) return unknown(lost);
    const message = errorMessage(error);
    if (/Request timed out$/.test(message))
      return unknown(`it took over ${totalTimeoutMs} ms (totalTimeoutMs)`);
    // A JSON-RPC error is the server's own answer. Anything else happened on the way.
    const { code } = error as { code?: unknown };
    return typeof code === "number" && (code < 500 || code > 599) ? error : unknown(message);
  }

  return {
    ready: start(),
    login: () => login,
    pid: () => link?.pid,
    stderr: () => link?.stderr?.() ?? "",
    close: () => close(),
    async drain() {
      if (running > 0) {
        await new Promise<void>((quiet) => {
          onQuiet = quiet;
        });
      }
      await close();
    },
    async request(method, params, { signal, onProgress }, inputSchema) {
      if (!wire || life.signal.aborted) throw undelivered(errorMessage(life.signal.reason));
      // Each request has its own controller, because the SDK never removes its listener from a signal.
      const own = new AbortController();
      const cancel = (): void => own.abort(signal?.reason);
      signal?.addEventListener("abort", cancel);
      const idle = startClock(timeoutMs, () =>
        own.abort(new Error(`it gave no answer or progress for ${timeoutMs} ms (timeoutMs)`)),
      );
      const progressToken = ++lastProgressToken;
      progressListeners.set(progressToken, ({ progress, total, message }) => {
        idle.refresh();
        if (onProgress)
          callSafely(() => onProgress({ progress, total, message: message && redactor.excerpt(message) }));
      });
      running++;
      try {
        return await wire.request(
          method,
          { ...params, _meta: { progressToken } },
          { signal: own.signal, timeout: Math.min(totalTimeoutMs, NEVER_MS) },
          inputSchema,
        );
      } catch (error) {
        signal?.throwIfAborted();
        throw failure(error, own.signal);
      } finally {
        stopClock(idle);
        progressListeners.delete(progressToken);
        signal?.removeEventListener("abort", cancel);
        if (--running === 0) onQuiet?.();
      }
    },
  };
}

/** The SDKs fill in defaults only where there is content to put them in. */
function withContent<Answer extends { action: string }>(answer: Answer): Answer {
  return answer.action === "accept" ? { content: {}, ...answer } : answer;
}
