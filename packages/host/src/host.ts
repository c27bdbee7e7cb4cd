import { basename, dirname, join } from "node:path";
import { type Diagnostic, errorMessage, type McpServerConfig } from "@saddlery/contracts";
import { createPool } from "@saddlery/mcp-client-pool";
import { clientNames, formatOf, loadServers, runnableServers } from "@saddlery/mcp-config";
import { loadRoles } from "@saddlery/roles";
import { type Catalog, createCatalog, inlineSkills } from "@saddlery/skills-core";
import { type ConventionName, conventionSources, skillDirectory } from "@saddlery/skills-fs";
import { createRenderer } from "@saddlery/skills-template";
import { createPolicy, type Policy } from "@saddlery/tool-registry";
import {
  findProject,
  type LoadedSettings,
  loadSettings,
  openTrustStore,
  realPath,
  type Settings,
  settingsPath,
  watchFolders,
} from "@saddlery/workspace";
import { configureSession } from "./configure.js";
import { openSession, type Shared } from "./session.js";
import { mergeSettings } from "./settings.js";
import type { Host, HostOptions, Session } from "./types.js";

async function openCatalog(
  options: HostOptions,
  { user, project }: LoadedSettings,
  { convention = "all", aliases = {} }: Settings,
): Promise<Catalog> {
  const { workspace, watch = true, discoveryOptions, skillSources = [] } = options;
  const inline = [options, user].flatMap((layer) => layer.inlineSkills ?? []);
  const dirs = [options, user].flatMap((layer) => layer.skillDirs ?? []);
  const found = await conventionSources(convention as ConventionName, workspace, {
    watch,
    inline,
    dirs,
    ...discoveryOptions,
  });
  // What a project's settings bring stays labelled as the project's.
  const own = { scope: "project", convention } as const;
  const brought = [
    inlineSkills(project.inlineSkills ?? [], own),
    ...(project.skillDirs ?? []).map((dir) => skillDirectory(dir, { ...own, watch })),
  ];
  const isAhead = ({ scope }: (typeof found)[number]): boolean => scope === "inline" || scope === "host";
  const catalog = await createCatalog({
    sources: [
      ...skillSources,
      ...found.filter(isAhead),
      ...brought,
      ...found.filter((source) => !isAhead(source)),
    ],
  });
  for (const [alias, target] of Object.entries(aliases)) catalog.registerAlias(alias, target);
  return catalog;
}

function watchConfig(
  { workspace, store, clients = clientNames }: HostOptions,
  onChange: () => void,
): () => void {
  const { root } = findProject(workspace);
  const discover = (onFolder: (path: string) => void): void => {
    const files = [
      settingsPath({ workspace, store }),
      settingsPath({ workspace, scope: "user" }),
      openTrustStore(workspace).path,
      ...clients.flatMap((client) =>
        formatOf(client)
          .locate(workspace)
          .map(({ path }) => path),
      ),
    ];
    // The last two hold switches that turn servers off.
    for (const folder of [
      ...files.flatMap((file) => [dirname(file), dirname(realPath(file))]),
      join(root, ".claude"),
      join(workspace.cwd, ".seshat"),
    ])
      onFolder(folder);
  };
  return watchFolders({ discover, isRelevant: (path) => /\.(jsonc?|toml)$/.test(basename(path)), onChange });
}

/** Wires a workspace's skills, servers, roles and instructions together. A server starts when a session first needs it. */
export async function createHost(options: HostOptions): Promise<Host> {
  const { workspace, store, trustProject, clients, poolOptions, watch = true } = options;
  const read = async () => {
    const [loaded, config] = await Promise.all([
      loadSettings({ workspace, store, trustProject }),
      loadServers({ workspace, clients }),
    ]);
    const settings = mergeSettings(options, loaded);
    const servers: Record<string, McpServerConfig> = {
      ...runnableServers(config.servers, { trustProject }),
      ...poolOptions?.servers,
    };
    const runnable = options.adaptServers?.(servers) ?? servers;
    return {
      loaded,
      settings,
      config,
      runnable,
      policy: options.policy ?? createPolicy({ ...settings.permissions, workspace }),
    };
  };
  let state = await read();
  let fault: Diagnostic[] = [];
  const catalog = options.catalog ?? (await openCatalog(options, state.loaded, state.settings));
  const pool = options.pool ?? createPool({ workspace, lazy: true, ...poolOptions, servers: state.runnable });
  const ownRenderer = createRenderer();
  const sessions = new Map<Session, () => void>();
  let isClosed = false;
  let queue: Promise<unknown> = Promise.resolve();

  const reload = (): Promise<unknown> => {
    queue = queue.then(async () => {
      const before = JSON.stringify(state.runnable);
      try {
        [state, fault] = [await read(), []];
        if (!isClosed && !options.pool && JSON.stringify(state.runnable) !== before)
          await pool.reload(state.runnable);
      } catch (error) {
        fault = [
          {
            code: "reload-failed",
            severity: "error",
            message: `The earlier settings stay in effect: ${errorMessage(error)}`,
          },
        ];
      }
      for (const sync of sessions.values()) sync();
    });
    return queue;
  };
  const stopWatching = watch ? watchConfig(options, reload) : undefined;

  // Sessions hold this one object, and so follow the settings as they change.
  const policy: Policy = {
    check: (...call) => state.policy.check(...call),
    suggest: (...call) => state.policy.suggest(...call),
    derive: (change) => state.policy.derive(change),
    get diagnostics() {
      return state.policy.diagnostics;
    },
  };
  const host: Host = {
    catalog,
    pool,
    policy,
    servers: () => state.config.servers,
    settings: () => state.settings,
    diagnostics: () => [...state.loaded.diagnostics, ...state.config.diagnostics, ...fault],
    roles: () =>
      loadRoles({ workspace, catalog, sources: options.roleSources, agentDirs: state.settings.agentDirs }),
    createSession: async (sessionOptions = {}) =>
      openSession(shared, await configureSession(host, options, state.loaded, sessionOptions)),
    refresh: async () => void (await Promise.all([catalog.refresh(), reload()])),
    async close() {
      isClosed = true;
      stopWatching?.();
      for (const session of [...sessions.keys()]) session.close();
      ownRenderer.close();
      if (!options.catalog) catalog.close();
      if (!options.pool) await pool.close();
    },
  };

  const shared: Shared = { host, options, sessions, renderer: options.renderer ?? ownRenderer };
  return host;
}
