// Loads a host's plugins. `@saddlery/plugins` is imported only if the workspace may have plugins.
import { dirname } from "node:path";
import type { InstructionSource } from "@saddlery/agents-md";
import { clientProfiles, findProfile, type Place, profileOf } from "@saddlery/clients";
import { errorMessage } from "@saddlery/contracts";
import type { ServerEntry } from "@saddlery/mcp-config";
import type { LoadedPlugin, LoadedPlugins, PluginServers } from "@saddlery/plugins";
import type { RoleSource } from "@saddlery/roles";
import { type LoadedSkills, type SkillSource, skillDialect } from "@saddlery/skills-core";
import { expandPath, type LoadedSettings, placeFinder, readFiles } from "@saddlery/workspace";
import type { HostOptions } from "../types.js";
import { conventionOf, type NamedOptions } from "./own-profiles.js";

const NONE: LoadedPlugins = { plugins: [], folderRequests: [], diagnostics: [] };

/** Returns the default plugin locations: Saddlery's own folders, and those of the convention's client. */
export function usualPluginPlaces(options: NamedOptions, { user, project }: LoadedSettings): Place[] {
  const ofConvention = findProfile(
    conventionOf(options, { convention: project.convention ?? user.convention }),
  );
  const installs = ofConvention?.pluginInstalls;
  const index = installs?.layout === "index" ? [installs.index] : [];
  return [...(profileOf("saddlery").plugins ?? []), ...(ofConvention?.plugins ?? []), ...index];
}

async function mayHavePlugins(options: NamedOptions, settings: LoadedSettings): Promise<boolean> {
  const layers = [options, settings.user, settings.project];
  if (layers.some(({ pluginDirs, pluginsFrom }) => pluginDirs?.length || pluginsFrom?.length)) return true;
  return readFiles(options.workspace, (files) => {
    const places = usualPluginPlaces(options, settings).flatMap(placeFinder(files.workspace));
    // Stat every place instead of stopping at the first hit, so that a custom file system gets the requests in
    // parallel.
    return places.filter(({ path }) => files.stat(path)).length > 0;
  });
}

/** Loads the plugins. Never rejects: a failure becomes a diagnostic, and the host starts without them. */
export async function readPlugins(options: NamedOptions, settings: LoadedSettings): Promise<LoadedPlugins> {
  try {
    // If the check itself fails, load anyway, so that the loader reports the cause.
    if (!(await mayHavePlugins(options, settings).catch(() => true))) return NONE;
    const { loadPlugins } = await import("@saddlery/plugins");
    const convention = options.givenClients?.convention;
    return await loadPlugins({
      ...options,
      convention,
      settings,
      systemRoot: options.discoveryOptions?.systemRoot,
    });
  } catch (error) {
    const message = `No plugin is loaded: ${errorMessage(error)}`;
    return { ...NONE, diagnostics: [{ code: "source-failed", severity: "error", message }] };
  }
}

/**
 * Whether the host uses a plugin's servers. When the `clients` option is set, only the plugins of those clients and the
 * plugins selected by the `pluginsFrom` and `pluginDirs` options qualify.
 */
function givesServers(
  { client, id }: LoadedPlugin,
  { clients, pluginsFrom = [], pluginDirs = [], workspace }: HostOptions,
): boolean {
  if (!clients) return true;
  // A plugin loaded from `pluginDirs` has its path as its id.
  const isNamed = (dir: string): boolean => [id, dirname(id)].includes(expandPath(dir, workspace));
  if (client === undefined && pluginDirs.some(isNamed)) return true;
  const names = [...clients, ...pluginsFrom].map((item) =>
    typeof item === "string" ? findProfile(item)?.name : item.name,
  );
  return names.includes(client ?? "saddlery");
}

export async function serversOfPlugins(
  plugins: readonly LoadedPlugin[],
  options: HostOptions,
  others: ServerEntry[],
): Promise<PluginServers> {
  const giving = plugins.filter((plugin) => plugin.serverEntries.length > 0 && givesServers(plugin, options));
  if (giving.length === 0) return { entries: [], runnable: {}, diagnostics: [] };
  const { pluginServers } = await import("@saddlery/plugins");
  return pluginServers(giving, { workspace: options.workspace, trustProject: options.trustProject, others });
}

const dialectKeyOf = (format: string | undefined): string => JSON.stringify(skillDialect({ owner: format }));

/**
 * The skill sources for all plugins. A catalog's list of sources is fixed, but plugins come and go. So there is one
 * source for each possible scope and dialect, which gives the skills of the plugins that currently match it.
 */
export function pluginSkillSources(
  current: () => readonly LoadedPlugin[],
  options: HostOptions,
): SkillSource[] {
  const formats = [
    undefined,
    ...clientProfiles.filter(({ pluginFormat }) => pluginFormat).map(({ name }) => name),
  ];
  const dialects = new Map(formats.map((format) => [dialectKeyOf(format), skillDialect({ owner: format })]));
  async function load(plugins: LoadedPlugin[], signal: AbortSignal | undefined): Promise<LoadedSkills> {
    if (plugins.length === 0) return { skills: [] };
    const { pluginSkills } = await import("@saddlery/plugins");
    const loaded = await Promise.all(plugins.map((plugin) => pluginSkills(plugin, options).load({ signal })));
    return {
      skills: loaded.flatMap(({ skills }) => skills),
      diagnostics: loaded.flatMap(({ diagnostics = [] }) => diagnostics),
    };
  }
  return (["host", "project", "user"] as const).flatMap((scope) =>
    [...dialects].map(([key, dialect]): SkillSource => {
      const fits = (plugin: LoadedPlugin): boolean =>
        plugin.scope === scope && dialectKeyOf(plugin.format) === key;
      return {
        name: "plugins",
        scope,
        dialect,
        load: ({ signal } = {}) => load(current().filter(fits), signal),
      };
    }),
  );
}

export async function pluginRoleSources(
  plugins: readonly LoadedPlugin[],
  options: HostOptions,
): Promise<RoleSource[]> {
  if (!plugins.some(({ roles }) => roles.length > 0)) return [];
  return [(await import("@saddlery/plugins")).pluginRoles(plugins, options)];
}

export async function pluginRuleSources(
  plugins: readonly LoadedPlugin[],
  options: HostOptions,
): Promise<InstructionSource[]> {
  if (!plugins.some(({ rules }) => rules.length > 0)) return [];
  return [(await import("@saddlery/plugins")).pluginRules(plugins, options)];
}
