import type { Workspace } from "@saddlery/contracts";
import type { LoadedPlugin } from "./load-types.js";
import { estimatePluginTokens } from "./tokens.js";

/** A plugin as it is shown to people. It is JSON, and holds no setting's value. */
export interface PluginSummary
  extends Pick<
    LoadedPlugin,
    | "name"
    | "version"
    | "description"
    | "root"
    | "format"
    | "scope"
    | "client"
    | "state"
    | "reason"
    | "notRun"
  > {
  skills: string[];
  commands: string[];
  roles: string[];
  rules: string[];
  servers: { name: string; state: "on" | "off" | "waiting for approval" }[];
  /** The event name of each hook. */
  hooks: string[];
  settings: (LoadedPlugin["settings"][number] & { hasValue: boolean; isDefault: boolean })[];
  /** The estimated tokens that the plugin adds to each request while it is on. */
  tokens: number;
}

/** Summarizes a plugin for display. `tokens` excludes its servers' tools, which are known only once they run. */
export async function summarizePlugin(
  plugin: LoadedPlugin,
  { workspace }: { workspace: Workspace },
): Promise<PluginSummary> {
  const { name, version, description, root, format, scope, client, state, reason, notRun } = plugin;
  const namesOf = (parts: { name: string }[]): string[] => parts.map((part) => part.name);
  return {
    ...{ name, version, description, root, format, scope, client, state, reason, notRun },
    skills: namesOf(plugin.skills),
    commands: namesOf(plugin.commands),
    roles: namesOf(plugin.roles),
    rules: namesOf(plugin.rules),
    servers: plugin.servers.map((server, index) => {
      const entry = plugin.serverEntries[index];
      if (!entry?.enabled) return { name: server.name, state: "off" };
      return { name: server.name, state: entry.approved ? "on" : "waiting for approval" };
    }),
    hooks: plugin.hooks.map(({ event }) => event),
    settings: plugin.settings.map((setting) => ({
      ...setting,
      hasValue: plugin.configured.includes(setting.key),
      isDefault:
        setting.default !== undefined &&
        plugin.values[(plugin.variables.settingPrefix ?? "") + setting.key] === setting.default,
    })),
    tokens: await estimatePluginTokens(plugin, { workspace }),
  };
}
