import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  abortable,
  type CallContext,
  errorMessage,
  type JsonSchema,
  type SaddleryError,
} from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import type { Login } from "../auth/oauth-flow.js";
import { createCalls } from "../calls/calls.js";
import type { Listing, Problem } from "../listing/listing.js";
import { type FetchedListing, fetchListing } from "../listing/pages.js";
import { openStdio } from "../stdio/restart.js";
import { createWorkCounter } from "../work-counter.js";
import { wrapRequests } from "./around-request.js";
import { createClocks } from "./clocks.js";
import type { Connector, ConnectorOptions } from "./connector.js";
import { declaresExtension, SKILLS_EXTENSION } from "./extensions.js";
import { createInbox } from "./inbox.js";
import {
  type ClientHooks,
  type Json,
  NEVER_MS,
  type ProtocolClient,
  undelivered,
} from "./protocol-client.js";

/**
 * The pause between refetches of a listing. Without it, a server that announces a change after every listing would keep
 * the host in a busy loop.
 */
const RELIST_PAUSE_MS = 250;

export interface ConnectionOptions
  extends Pick<ConnectorOptions, "server" | "pool" | "redactor" | "protocol" | "onLogin"> {
  onListing(listing: Listing): void;
  /** Called when the server announced a change, but fetching the new listing failed. */
  onListingFailed(reason: string): void;
  /** Called when a message or a question is dropped. The reasons come from a small set, and never quote the server. */
  onRefused(refusal: Problem): void;
  /** The server went away by itself, after it had started. */
  onLost(reason: string): void;
}

/** One run of a server: a single process or a single HTTP session. */
export interface Connection {
  /** Resolves with the first listing, or rejects with why there is none. */
  ready: Promise<FetchedListing>;
  /** The stored login that its requests are sent with. */
  login(): Login | undefined;
  pid(): number | undefined;
  stderr(): string;
  /** Rejects with `server-unreachable` if the request provably never arrived, and `outcome-unknown` if it may have run. */
  request(method: string, params: Json, context: CallContext, inputSchema?: JsonSchema): Promise<Json>;
  /**
   * Whether to reconnect before this call. True if an abandoned call would block the caller's questions on this
   * connection, and no other request is running on it.
   */
  needsReplacingFor(context: CallContext): boolean;
  /** Closes once the running requests have finished. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export function openConnection(options: ConnectionOptions): Connection {
  const { server, pool, redactor } = options;
  const { startupTimeoutMs = 30_000, timeoutMs = 60_000 } = server.config;
  const life = new AbortController();
  const clocks = createClocks();
  const requests = createWorkCounter();
  const roots = pool.roots?.map((root) => ({
    uri: pathToFileURL(resolve(pool.workspace.cwd, root)).href,
    name: basename(root),
  }));
  const calls = createCalls({ ...options, clocks, roots, signal: life.signal });
  let protocolClient: ProtocolClient | undefined;
  let connector: Connector | undefined;
  let login: Login | undefined;
  let closed: Promise<void> | undefined;
  let isReady = false;
  let blocked: SaddleryError | undefined;

  const close = (reason = "it was stopped"): Promise<void> => {
    life.abort(new Error(reason));
    closed ??= calls
      .cancelTasks()
      .then(() => opened)
      .then((opening) => opening.close())
      .catch(() => {})
      .then(() => protocolClient?.close())
      .catch(() => {});
    return closed;
  };
  const onLost = (reason: string): void => {
    if (life.signal.aborted) return;
    void close(reason);
    if (isReady) options.onLost(reason);
  };

  /** The tools that the older protocol runs only if the call asks for a task. */
  let taskTools = new Set<unknown>();
  const list = async (from: ProtocolClient, timeout: number): Promise<FetchedListing> => {
    const fetched = await fetchListing(from, {
      limits: pool.limits,
      redactor,
      timeout,
      skillsTimeout: capDelay(startupTimeoutMs),
      isHttp: server.config.transport !== "stdio",
    });
    if (from.protocol === "legacy" && "tasks" in from.capabilities)
      taskTools = new Set(fetched.listing.tools.filter(({ needsTask }) => needsTask).map(({ name }) => name));
    return fetched;
  };
  let isStale = false;
  let isListing = true;
  const relist = async (): Promise<void> => {
    if (isListing) return;
    isListing = true;
    while (isStale && protocolClient && !life.signal.aborted) {
      isStale = false;
      try {
        const { listing, withSkills } = await list(protocolClient, capDelay(timeoutMs));
        options.onListing(listing);
        if (withSkills) options.onListing(await withSkills);
      } catch (error) {
        options.onListingFailed(errorMessage(error));
      }
      await sleep(RELIST_PAUSE_MS, undefined, { ref: false });
    }
    isListing = false;
  };
  const markStale = (): void => {
    isStale = true;
    void relist();
  };
  const hooks: ClientHooks = {
    roots,
    elicitation: pool.elicitation,
    elicit: calls.answer,
  };

  const inbox = createInbox(pool.limits, {
    onLost,
    onRefused: (text) => options.onRefused({ code: "message-refused", text }),
    onSent: calls.onSent,
    onProgress: calls.onProgress,
    onToolsChanged: markStale,
    onResourcesChanged() {
      // Refetch skills when resources change: the skills extension has no notification of its own, and a skill's files
      // are resources.
      if (protocolClient && declaresExtension(protocolClient.capabilities, SKILLS_EXTENSION)) markStale();
    },
  });

  const connectorOptions: ConnectorOptions = {
    ...options,
    hooks,
    inbox,
    signal: life.signal,
    whileAskingUser: clocks.pauseAll,
    onLost,
    onBlocked(error) {
      blocked = error;
    },
    onLoginUsed(used) {
      login = used;
    },
  };
  const opened =
    server.config.transport === "stdio"
      ? openStdio(connectorOptions)
      : import("../http/connector.js").then(({ openHttp }) => openHttp(connectorOptions));

  async function start(): Promise<FetchedListing> {
    const deadline = clocks.start(startupTimeoutMs, () =>
      onLost(`it did not start within ${startupTimeoutMs} ms (startupTimeoutMs)`),
    );
    try {
      connector = await opened;
      protocolClient = await abortable(connector.handshake(), life.signal);
      if (pool.aroundRequest) protocolClient = wrapRequests(protocolClient, server, pool.aroundRequest);
      const fetched = await abortable(list(protocolClient, NEVER_MS), life.signal);
      isReady = true;
      // Allow refetches only once the first listing has its skills, so that it cannot overwrite a newer listing.
      void Promise.resolve(fetched.withSkills).then(() => {
        isListing = false;
        setImmediate(relist);
      });
      return fetched;
    } catch (error) {
      void close();
      throw blocked ?? error;
    } finally {
      deadline.stop();
    }
  }

  return {
    ready: start(),
    login: () => login,
    pid: () => connector?.pid,
    stderr: () => connector?.stderr?.() ?? "",
    close: () => close(),
    needsReplacingFor: (context) => calls.areQuestionsBlocked(context) && !requests.isBusy(),
    async drain() {
      if (requests.isBusy()) await requests.finished();
      await close();
    },
    async request(method, params, context, inputSchema) {
      if (!protocolClient || life.signal.aborted) throw undelivered(errorMessage(life.signal.reason));
      const needsTask = method === "tools/call" && taskTools.has(params.name);
      requests.begin();
      try {
        return await calls.run(
          protocolClient,
          method,
          needsTask ? { task: {}, ...params } : params,
          context,
          inputSchema,
        );
      } finally {
        requests.end();
      }
    },
  };
}
