import { createPromptCache } from "@saddlery/agents-md";
import { callSafely, type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { createQueue } from "@saddlery/contracts/internal";
import { createPool, type ServerStatus } from "@saddlery/mcp-client-pool";
import type { LoadedPlugins } from "@saddlery/plugins";
import { fileSelectionStore } from "@saddlery/roles";
import { type Catalog, createCatalog, type SkillSource } from "@saddlery/skills-core";
import { createRenderer } from "@saddlery/skills-template";
import { createPolicy, type Policy } from "@saddlery/tool-registry";
import {
  currentWorkspace,
  isTransient,
  type LoadedSettings,
  loadSettings,
  mergeSettings,
  type Settings,
} from "@saddlery/workspace";
import { located } from "./loading/locate.js";
import { type NamedOptions, withNames } from "./loading/own-profiles.js";
import { pluginSkillSources, readPlugins } from "./loading/plugins.js";
import { readServers } from "./loading/servers.js";
import { registerAliases, withKnownConventions } from "./loading/settings-faults.js";
import { planSession, rolesOf } from "./sessions/plan.js";
import { openSession } from "./sessions/session.js";
import type { Shared } from "./shared.js";
import { sharedSkillPolicies } from "./skills/policy.js";
import { serverSkillSources } from "./skills/server-skills.js";
import { skillSourcesOf } from "./skills/sources.js";
import type { ClientChoices, Host, HostOptions, Session, SessionOptions } from "./types.js";
import { verifyAsHost } from "./verify-server.js";
import { createHostChanges } from "./watching/changes.js";
import { watchConfig } from "./watching/config.js";
import { watchPlugins } from "./watching/plugins.js";
import { createRetry } from "./watching/retry.js";

/** The settings files at one moment, and the policy that they give. */
interface HostSettings {
  loaded: LoadedSettings;
  merged: Settings;
  policy: Policy;
}

async function readSettings(options: NamedOptions, previous?: LoadedSettings): Promise<HostSettings> {
  const { workspace, store, trustProject, givenClients } = options;
  const systemRoot = options.discoveryOptions?.systemRoot;
  const loaded = withKnownConventions(
    options,
    await loadSettings({ workspace, store, trustProject, ...givenClients, systemRoot, previous }),
  );
  const { permissions, ...rest } = mergeSettings(options, loaded);
  const ownTools = [options.skillOptions?.toolName ?? "skill", "search_skills", "search_tools"];
  const merged = {
    ...rest,
    permissions: { ...permissions, allow: [...ownTools, ...(permissions?.allow ?? [])] },
  };
  return {
    loaded,
    merged,
    policy: options.policy ?? createPolicy({ ...options.policyOptions, ...merged.permissions, workspace }),
  };
}

async function openCatalog(
  options: NamedOptions,
  { merged, loaded }: HostSettings,
  sources: SkillSource[],
): Promise<{ catalog: Catalog; aliasFaults: Diagnostic[] }> {
  if (options.catalog) return { catalog: options.catalog, aliasFaults: [] };
  const catalog = await createCatalog({ ...options.catalogOptions, sources });
  return { catalog, aliasFaults: registerAliases(catalog, merged.aliases ?? {}, options, loaded) };
}

/**
 * Creates a host, which connects a workspace's skills, servers, roles and instructions. A server starts when a session
 * first needs it. The workspace defaults to that of the current process, which a backend must not expose to its
 * tenants.
 */
export async function createHost(
  given: Partial<Omit<HostOptions, keyof ClientChoices>> & ClientChoices = {},
): Promise<Host> {
  if (given.registryOptions && ("policy" in given.registryOptions || "grants" in given.registryOptions))
    throw new SaddleryError(
      "usage",
      "registryOptions cannot hold a policy or grants, since skills are held to them too. Give the host `policy` or `permissions`.",
    );
  // An explicit `workspace: undefined` is a mistake, and must not fall back to the process's own workspace.
  const place = "workspace" in given ? given.workspace : currentWorkspace();
  if (!place) throw new SaddleryError("usage", "workspace is undefined. Leave it out to use this process's.");
  const options = await located(withNames({ ...given, workspace: place }));
  const { workspace, poolOptions, watch = true } = options;
  const firstSettings = readSettings(options);
  const firstPlugins = firstSettings.then(({ loaded }) => readPlugins(options, loaded));
  let [settings, plugins, servers] = await Promise.all([
    firstSettings,
    firstPlugins,
    readServers(options, firstPlugins),
  ]);
  let faults: Diagnostic[] = [];
  const ownSources = options.catalog ? [] : await skillSourcesOf(options, settings.loaded, settings.merged);
  const changes = createHostChanges(options);
  function onStatus(status: ServerStatus): unknown {
    changes.announce();
    return poolOptions?.onStatus?.(status);
  }
  const pool =
    options.pool ??
    createPool({ workspace, lazy: true, ...poolOptions, onStatus, servers: servers.runnable });
  const sources = options.catalog
    ? []
    : [...ownSources, ...pluginSkillSources(() => plugins.plugins, options), ...serverSkillSources(pool)];
  const { catalog, aliasFaults } = await openCatalog(options, settings, sources).catch(
    async (error: unknown) => {
      if (!options.pool) await pool.close();
      throw error;
    },
  );
  const subscriptions = [pool.subscribe(changes.announce), catalog.subscribe(changes.announce)];
  const ownRenderer = createRenderer(options.rendererOptions);
  const sessions = new Map<Session, () => void>();
  let isClosed = false;
  const reloads = createQueue();

  async function reloadSettings(): Promise<void> {
    settings = await readSettings(options, settings.loaded);
  }
  let pluginSkillsRead: Promise<unknown> | undefined;
  let stopWatchingPlugins: (() => void) | undefined;
  /** Restarts the plugin watcher. It runs after each read of the plugins, since the folders to watch depend on them. */
  function followPlugins(): void {
    const stopEarlier = stopWatchingPlugins;
    const onChange = (): void => void reload();
    stopWatchingPlugins =
      watch && !isClosed ? watchPlugins(options, settings.loaded, plugins.plugins, onChange) : undefined;
    stopEarlier?.();
  }
  async function reloadPlugins(): Promise<LoadedPlugins> {
    const before = plugins.plugins;
    plugins = await readPlugins(options, settings.loaded);
    followPlugins();
    const hasAny = before.length + plugins.plugins.length > 0;
    // Only `refresh` awaits the catalog's refresh, so that a slow skill source does not delay stopping a server.
    if (hasAny && !isClosed && !options.catalog) pluginSkillsRead = catalog.refresh().catch(() => {});
    return plugins;
  }
  let poolReloaded: Promise<void> | undefined;
  async function reloadServers(ofPlugins: Promise<LoadedPlugins>): Promise<void> {
    const before = JSON.stringify(servers.runnable);
    servers = await readServers(options, ofPlugins);
    // The pool adopts the new list immediately. Only `refresh` awaits the result, so that a server that starts slowly
    // does not delay the next reload.
    if (!isClosed && !options.pool && JSON.stringify(servers.runnable) !== before)
      poolReloaded = pool.reload(servers.runnable).catch(() => {});
  }
  const retry = createRetry(() => void reload());
  /**
   * Schedules another reload if a read from the workspace's `fs` or `store` failed, since no change event will fire
   * when it recovers.
   */
  function planRetry(): void {
    const all = [...settings.loaded.diagnostics, ...plugins.diagnostics, ...servers.diagnostics];
    const hasFailed = faults.length > 0 || all.some((fault) => isTransient(fault, workspace));
    const isRemote = workspace.fs !== undefined || workspace.store !== undefined;
    retry.plan(isRemote && hasFailed && !isClosed);
  }
  const reload = (): Promise<void> =>
    reloads.run(async () => {
      // Settings and servers succeed or fail separately, so that a broken server config cannot hold back a new deny
      // rule.
      const ofSettings = reloadSettings();
      const ofPlugins = ofSettings.then(reloadPlugins, reloadPlugins);
      const [, ...outcomes] = await Promise.allSettled([ofPlugins, ofSettings, reloadServers(ofPlugins)]);
      faults = outcomes
        .filter((outcome) => outcome.status === "rejected")
        .map(({ reason }) => ({
          code: "reload-failed",
          severity: "error",
          message: `What was read earlier stays in effect: ${errorMessage(reason)}`,
        }));
      for (const noteDiagnostics of sessions.values()) callSafely(noteDiagnostics);
      changes.announce();
      planRetry();
    });
  async function findSkillsFor(path: string): Promise<void> {
    if (!watch) return;
    // Ignore a source that fails here. It is asked again when the next file is touched, and reports its own failure
    // when it loads.
    const answers = await Promise.allSettled(sources.map(async (source) => source.hasNewSkillsFor?.(path)));
    if (answers.some((answer) => answer.status === "fulfilled" && answer.value)) await catalog.refresh();
  }
  const unwatched: Diagnostic[] = [];
  const reportUnwatched = (error: unknown): undefined => {
    const message = `Changes to settings and servers will go unnoticed until refresh(): ${errorMessage(error)}`;
    unwatched.push({ code: "watch-failed", severity: "warning", message });
  };
  const stopWatching = watch ? await watchConfig(options, reload).catch(reportUnwatched) : undefined;
  followPlugins();
  planRetry();

  // Sessions keep this one object. It delegates to the current policy, so they see changes to the settings.
  const policy: Policy = {
    check: (...call) => settings.policy.check(...call),
    suggest: (...call) => settings.policy.suggest(...call),
    derive: (change) => settings.policy.derive(change),
    get diagnostics() {
      return settings.policy.diagnostics;
    },
  };
  // `skillOptions.state` belongs to a single conversation, so only the first session resumes from it.
  let skillState = options.skillOptions?.state;
  async function createSession(sessionOptions: SessionOptions = {}): Promise<Session> {
    const plan = await planSession(host, options, settings.loaded, sessionOptions);
    plan.skillState ??= skillState;
    skillState = undefined;
    return openSession(shared, plan);
  }
  const host: Host = {
    catalog,
    pool,
    policy,
    servers: () => servers.entries,
    plugins: () => plugins.plugins,
    settings: () => settings.merged,
    diagnostics: () => [
      ...settings.loaded.diagnostics,
      ...aliasFaults,
      ...plugins.diagnostics,
      ...servers.diagnostics,
      ...unwatched,
      ...faults,
    ],
    roles: () => rolesOf(host, options, catalog),
    createSession,
    async report(reportOptions = {}) {
      const { makeReport } = await import("./report/report.js");
      const report = await makeReport(shared, settings.loaded, reportOptions);
      changes.follow([...report.instructions, ...report.roles].flatMap(({ path }) => path ?? []));
      return report;
    },
    subscribe: changes.subscribe,
    storage: () => ({
      store: options.store,
      clients: options.clients,
      secretStore: options.secretStore,
      configOptions: options.configOptions,
      selectionStore: options.selectionStore ?? fileSelectionStore(workspace),
    }),
    verifyServer: (name, config, { signal } = {}) => verifyAsHost(options, name, config, signal),
    async refresh({ waitForServers = true } = {}) {
      async function reloadAndRetry(): Promise<void> {
        await reload();
        const starts = Promise.all([poolReloaded, pool.retry?.()]);
        if (waitForServers) await starts;
        else starts.catch(() => {});
      }
      await Promise.all([catalog.refresh(), reloadAndRetry()]);
      await pluginSkillsRead;
    },
    async close() {
      isClosed = true;
      retry.plan(false);
      changes.close();
      for (const unsubscribe of subscriptions) unsubscribe();
      stopWatching?.();
      stopWatchingPlugins?.();
      for (const session of [...sessions.keys()]) session.close();
      ownRenderer.close();
      if (!options.catalog) catalog.close();
      if (!options.pool) await pool.close();
    },
  };

  const shared: Shared = {
    host,
    options,
    sessions,
    findSkillsFor,
    isClosed: () => isClosed,
    noticeKeys: new WeakMap(),
    promptCache: createPromptCache(),
    renderer: options.renderer ?? ownRenderer,
    skillPolicy: sharedSkillPolicies(host, options),
  };
  return host;
}
