import {
  callSafely,
  type ElicitationMode,
  type McpServerConfig,
  SaddleryError,
  type Tool,
} from "@saddlery/contracts";
import { createListeners } from "@saddlery/contracts/internal";
import { currentWorkspace } from "@saddlery/workspace";
import { tokenStoreFor } from "./auth/token-store.js";
import { sendRequest } from "./calls/request.js";
import { resolveServer } from "./config/resolve.js";
import type { PoolContext } from "./connection/connector.js";
import { resolveLimits } from "./limits.js";
import type { Listing } from "./listing/listing.js";
import { mayBeToolOf, type ServerTools, serverToolsOf } from "./listing/tools.js";
import { createPooledServer, type PooledServer } from "./server/pooled-server.js";
import { createExitGuard } from "./stdio/exit-guard.js";
import { createProcessTable } from "./stdio/process-table.js";
import type { FullPool, PoolOptions, PoolView, PoolViewOptions, ServerStatus } from "./types.js";
import { allowedServers } from "./view-options.js";
import { awaitDiscovery, awaitSkills, awaitStarts } from "./waiting.js";

const ELICITATION_MODES: ElicitationMode[] = ["form", "url"];

/**
 * Creates a pool of MCP connections. It returns at once, and the servers start concurrently. Close it when done:
 * running servers keep the process alive.
 */
export function createPool(options: PoolOptions): FullPool {
  const { workspace = currentWorkspace(), graceMs = 5000, lazy, onStatus } = options;
  const { elicitation = options.onElicit ? ["form"] : [] } = options;
  const poolContext: PoolContext = {
    ...options,
    workspace,
    tokenStore: tokenStoreFor(workspace, options.tokenStore),
    elicitation: ELICITATION_MODES.filter((mode) => elicitation.includes(mode)),
    limits: resolveLimits(options),
    processes: createProcessTable(),
    guard: createExitGuard(options.handleSignals ?? false),
  };
  const listeners = createListeners<[server: string]>();
  const toolsByListing = new WeakMap<Listing, ServerTools>();
  const retiring = new Set<PooledServer>();
  let pooledServers = new Map<string, PooledServer>();
  let isClosed = false;

  const toolsOfServer = (pooled: PooledServer): ServerTools => {
    const listing = pooled.listing();
    if (!listing || isClosed) return { tools: [], diagnostics: [] };
    const known =
      toolsByListing.get(listing) ??
      serverToolsOf(
        pooled.server,
        listing,
        (name) => (isClosed ? undefined : pooledServers.get(name)),
        options,
      );
    toolsByListing.set(listing, known);
    return known;
  };
  const statusOf = (pooled: PooledServer): ServerStatus => ({
    ...pooled.status(),
    toolCount: toolsOfServer(pooled).tools.length,
  });
  const announce = (server: string): void => listeners.notify(server);
  const retire = (pooled: PooledServer): Promise<void> => {
    retiring.add(pooled);
    const isBusy = pooled.isBusy();
    const gone = pooled.retire().then(() => void retiring.delete(pooled));
    return isBusy ? Promise.resolve() : gone;
  };

  /** Resolves when the replaced servers that had no running call are gone. */
  function configure(servers: Record<string, McpServerConfig>): Promise<unknown> {
    const previous = pooledServers;
    const resolved = new Map(
      Object.entries(servers).map(([name, config]) => [name, resolveServer(name, config, poolContext)]),
    );
    const leaving = new Map(
      [...previous]
        .filter(([name, pooled]) => pooled.server.identity !== resolved.get(name)?.identity)
        .map(([name, pooled]) => [name, retire(pooled)]),
    );
    pooledServers = new Map();
    for (const [name, server] of resolved) {
      const onChange = (toolsChanged: boolean): void => {
        if (pooledServers.get(name) !== pooled) return;
        if (onStatus) callSafely(() => onStatus(statusOf(pooled)));
        if (toolsChanged) announce(name);
      };
      const pooled: PooledServer =
        (!leaving.has(name) && previous.get(name)) ||
        createPooledServer(server, poolContext, onChange, leaving.get(name));
      pooledServers.set(name, pooled);
    }
    for (const pooled of pooledServers.values()) if (!lazy || pooled.status().error) pooled.discover(true);
    for (const name of new Set([...previous.keys(), ...pooledServers.keys()]))
      if (previous.get(name) !== pooledServers.get(name)) announce(name);
    return Promise.all(leaving.values());
  }

  function createView(includes: (server: string) => boolean): PoolView {
    const own = (): PooledServer[] =>
      [...pooledServers.values()].filter(({ server }) => includes(server.name));
    const discover = async (waitMs: number): Promise<void> => {
      for (const pooled of own()) pooled.discover();
      await awaitDiscovery(own(), waitMs);
      await awaitSkills(own(), waitMs);
    };
    return {
      name: "mcp",
      async tools() {
        await discover(graceMs);
        const missing = own().find(
          (pooled) => pooled.server.config.required && !pooled.listing() && pooled.status().error,
        );
        if (missing && !isClosed) {
          const { name, error, stderr } = missing.status();
          throw new SaddleryError(
            "server-required",
            `The required server "${name}" is not available: ${error}${stderr ? ` It wrote:\n${stderr}` : ""}`,
          );
        }
        const byName = new Map<string, Tool>();
        for (const tool of own().flatMap((pooled) => toolsOfServer(pooled).tools))
          if (!byName.has(tool.name)) byName.set(tool.name, tool);
        return [...byName.values()];
      },
      async awaitTool(tool) {
        const candidates = own().filter(({ server }) => mayBeToolOf(server.name, tool));
        await awaitDiscovery(candidates, Number.POSITIVE_INFINITY);
        const unlisted = candidates.filter((pooled) => !pooled.listing());
        const failed = unlisted.map((pooled) => pooled.status()).find(({ error }) => error);
        return failed && `the server "${failed.name}" is not available: ${failed.error}`;
      },
      settled: () => discover(Number.POSITIVE_INFINITY),
      status: () => own().map(statusOf),
      diagnostics: () =>
        own().flatMap((pooled) => [...pooled.diagnostics(), ...toolsOfServer(pooled).diagnostics]),
      instructions: () =>
        own().flatMap((pooled) => {
          const text = pooled.listing()?.instructions;
          return text ? [{ server: pooled.server.name, text }] : [];
        }),
      subscribe(onChange) {
        // The result is returned, so that the rejection of an async subscriber is caught too.
        return listeners.add((server) => (includes(server) ? onChange() : undefined));
      },
    };
  }

  function assertOpen(): void {
    if (isClosed) throw new SaddleryError("pool-closed", "This pool is closed. Create a new one.");
  }

  function pooledServerNamed(name: string): PooledServer {
    const pooled = pooledServers.get(name);
    if (pooled) return pooled;
    throw new SaddleryError(
      "server-not-found",
      `There is no server "${name}". There are: ${[...pooledServers.keys()].join(", ") || "none"}.`,
    );
  }

  function remoteServer(name: string): PooledServer {
    const pooled = pooledServerNamed(name);
    if (pooled.server.config.transport === "stdio")
      throw new SaddleryError(
        "login-unsupported",
        `"${name}" is a local server, which has no login. Give it its credentials in "env".`,
      );
    return pooled;
  }

  void configure(options.servers);
  return {
    ...createView(() => true),
    view(selection: PoolViewOptions | readonly string[] = {}) {
      const allow = allowedServers(selection);
      return createView((name) => allow === undefined || allow.includes(name));
    },
    async reload(servers) {
      assertOpen();
      await configure(servers);
      await awaitDiscovery([...pooledServers.values()], graceMs);
      await awaitSkills([...pooledServers.values()], graceMs);
    },
    async retry() {
      const failed = [...pooledServers.values()].filter((pooled) => pooled.status().error);
      for (const pooled of failed) pooled.retry();
      await awaitStarts(failed, graceMs);
    },
    async request(name, method, params = {}, context = {}) {
      assertOpen();
      return sendRequest(pooledServerNamed(name), method, params, context);
    },
    skills: () =>
      [...pooledServers.values()].flatMap((pooled) => {
        const { skills, awaitsSkills = false } = (!isClosed && pooled.listing()) || {};
        return skills ? { server: pooled.server.name, ...skills, isPending: awaitsSkills } : [];
      }),
    async login(name, open) {
      await remoteServer(name).reconnect(open);
    },
    async beginLogin(name, { redirectUrl }) {
      assertOpen();
      const { beginLogin } = await import("./auth/redirect-login.js");
      return beginLogin(remoteServer(name), poolContext, redirectUrl);
    },
    async finishLogin(callbackUrl) {
      assertOpen();
      const { finishLogin } = await import("./auth/redirect-login.js");
      const pooled = await finishLogin([...pooledServers.values()], poolContext, String(callbackUrl));
      // The login is stored by now. If the server then fails to start, its status says so.
      await pooled.reconnect().catch(() => {});
      return { server: pooled.server.name };
    },
    async close() {
      const wasOpen = !isClosed;
      isClosed = true;
      const closing = Promise.all([...pooledServers.values(), ...retiring].map((pooled) => pooled.close()));
      for (const name of wasOpen ? pooledServers.keys() : []) announce(name);
      listeners.clear();
      await closing;
    },
  };
}
