import { callSafely, type Diagnostic, errorMessage } from "@saddlery/contracts";
import { createPool } from "@saddlery/mcp-client-pool";
import { loadRoles } from "@saddlery/roles";
import { createCatalog, inlineSkills, type SkillSource } from "@saddlery/skills-core";
import { type ConventionName, conventionSources, skillDirectory } from "@saddlery/skills-fs";
import { createRenderer } from "@saddlery/skills-template";
import { createPolicy, type Policy } from "@saddlery/tool-registry";
import {
  expandPath,
  isTransient,
  type LoadedSettings,
  loadSettings,
  type Settings,
} from "@saddlery/workspace";
import { configureSession } from "./configure.js";
import { readServers } from "./host-servers.js";
import { located } from "./locate.js";
import { createRetry } from "./retry.js";
import { openSession, type Shared } from "./session.js";
import { mergeSettings } from "./settings.js";
import { registerAliases, withKnownConventions } from "./settings-faults.js";
import { roleSkills, sharedSkillPolicies } from "./skill-policy.js";
import type { Host, HostOptions, Session } from "./types.js";
import { watchConfig } from "./watch-config.js";

/** The settings files at one moment, and the policy that they give. */
interface HostSettings {
  loaded: LoadedSettings;
  merged: Settings;
  policy: Policy;
}

async function readSettings(options: HostOptions, previous?: LoadedSettings): Promise<HostSettings> {
  const { workspace, store, trustProject } = options;
  const loaded = withKnownConventions(
    options,
    await loadSettings({ workspace, store, trustProject, previous }),
  );
  const merged = mergeSettings(options, loaded);
  return { loaded, merged, policy: options.policy ?? createPolicy({ ...merged.permissions, workspace }) };
}

async function skillSourcesOf(
  options: HostOptions,
  { user, project }: LoadedSettings,
  { convention = "all" }: Settings,
): Promise<SkillSource[]> {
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
    ...(project.skillDirs ?? []).map((dir) => skillDirectory(dir, { ...own, watch, workspace })),
  ];
  // In a workspace's `fs`, the folders that the host names keep their place, but have the project's scope.
  const named = dirs.map((dir) => expandPath(dir, workspace));
  const isAhead = ({ name, scope }: (typeof found)[number]): boolean =>
    scope === "inline" || scope === "host" || named.includes(name);
  return [
    ...skillSources,
    ...found.filter(isAhead),
    ...brought,
    ...found.filter((source) => !isAhead(source)),
    ...(options.fallbackSkillSources ?? []),
  ];
}

/** Wires a workspace's skills, servers, roles and instructions together. A server starts when a session first needs it. */
export async function createHost(given: HostOptions): Promise<Host> {
  const options = await located(given);
  const { workspace, poolOptions, watch = true } = options;
  let [settings, servers] = await Promise.all([readSettings(options), readServers(options)]);
  let faults: Diagnostic[] = [];
  const sources = options.catalog ? [] : await skillSourcesOf(options, settings.loaded, settings.merged);
  const catalog = options.catalog ?? (await createCatalog({ sources }));
  const aliasFaults = options.catalog
    ? []
    : registerAliases(catalog, settings.merged.aliases ?? {}, options, settings.loaded);
  const pool =
    options.pool ?? createPool({ workspace, lazy: true, ...poolOptions, servers: servers.runnable });
  const ownRenderer = createRenderer();
  const sessions = new Map<Session, () => void>();
  let isClosed = false;
  let queue: Promise<unknown> = Promise.resolve();

  async function reloadSettings(): Promise<void> {
    settings = await readSettings(options, settings.loaded);
  }
  async function reloadServers(): Promise<void> {
    const before = JSON.stringify(servers.runnable);
    servers = await readServers(options);
    if (!isClosed && !options.pool && JSON.stringify(servers.runnable) !== before)
      await pool.reload(servers.runnable);
  }
  const retry = createRetry(() => void reload());
  /** What a file system failed to give is asked for again, since no change will announce its recovery. */
  function planRetry(): void {
    const all = [...settings.loaded.diagnostics, ...servers.diagnostics];
    const hasFailed = faults.length > 0 || all.some((fault) => isTransient(fault, workspace));
    retry.plan(workspace.fs !== undefined && hasFailed && !isClosed);
  }
  const reload = (): Promise<unknown> => {
    queue = queue.then(async () => {
      // A new deny rule must not wait for a server's config to be mended.
      const outcomes = await Promise.allSettled([reloadSettings(), reloadServers()]);
      faults = outcomes
        .filter((outcome) => outcome.status === "rejected")
        .map(({ reason }) => ({
          code: "reload-failed",
          severity: "error",
          message: `What was read earlier stays in effect: ${errorMessage(reason)}`,
        }));
      for (const sync of sessions.values()) callSafely(sync);
      planRetry();
    });
    return queue;
  };
  async function findSkillsFor(path: string): Promise<void> {
    if (!watch) return;
    // A source that cannot tell now is asked again at the next touch, and reports its failure when it loads.
    const answers = await Promise.allSettled(sources.map(async (source) => source.hasNewSkillsFor?.(path)));
    if (answers.some((answer) => answer.status === "fulfilled" && answer.value)) await catalog.refresh();
  }
  const unwatched: Diagnostic[] = [];
  const reportUnwatched = (error: unknown): undefined => {
    const message = `Changes to settings and servers will go unnoticed until refresh(): ${errorMessage(error)}`;
    unwatched.push({ code: "watch-failed", severity: "warning", message });
  };
  const stopWatching = watch ? await watchConfig(options, reload).catch(reportUnwatched) : undefined;
  planRetry();

  // Sessions hold this one object, and so follow the settings as they change.
  const policy: Policy = {
    check: (...call) => settings.policy.check(...call),
    suggest: (...call) => settings.policy.suggest(...call),
    derive: (change) => settings.policy.derive(change),
    get diagnostics() {
      return settings.policy.diagnostics;
    },
  };
  const host: Host = {
    catalog,
    pool,
    policy,
    servers: () => servers.entries,
    settings: () => settings.merged,
    diagnostics: () => [
      ...settings.loaded.diagnostics,
      ...aliasFaults,
      ...servers.diagnostics,
      ...unwatched,
      ...faults,
    ],
    roles: async () =>
      loadRoles({
        workspace,
        catalog: await roleSkills(host, options),
        sources: options.roleSources,
        agentDirs: settings.merged.agentDirs,
      }),
    createSession: async (sessionOptions = {}) =>
      openSession(shared, await configureSession(host, options, settings.loaded, sessionOptions)),
    refresh: async () => void (await Promise.all([catalog.refresh(), reload()])),
    async close() {
      isClosed = true;
      retry.plan(false);
      stopWatching?.();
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
    renderer: options.renderer ?? ownRenderer,
    skillPolicy: sharedSkillPolicies(host, options),
  };
  return host;
}
