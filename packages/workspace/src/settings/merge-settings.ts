import { findProfile } from "@saddlery/clients";
import type { LoadedSettings } from "./load-settings.js";
import type { StoreTarget } from "./settings.js";
import type { Mode, Settings } from "./settings-file.js";

/**
 * Merges the host's, the project's and the user's settings. Lists are combined, and single values take precedence in
 * that order. `inlineSkills` and `enabledPlugins` are left out, since it matters which scope set them.
 */
export function mergeSettings(
  own: Settings & Pick<StoreTarget, "store">,
  { user, project, ...loaded }: LoadedSettings,
): Settings {
  const clientRules = [...(own.permissions?.clientRules ?? []), ...(loaded.clientRules ?? [])];
  const defaults: Settings = findProfile(own.store)?.store?.choosesPerRole
    ? { automation: { skills: "manual", mcpServers: "manual" } }
    : {};
  const layers: Settings[] = [own, project, user, defaults];
  const first = <Key extends keyof Settings>(key: Key): Settings[Key] =>
    layers.find((layer) => layer[key] !== undefined)?.[key];
  const all = <T>(pick: (layer: Settings) => T[] | undefined): T[] => [
    ...new Set(layers.flatMap((layer) => pick(layer) ?? [])),
  ];
  const mode = (key: keyof NonNullable<Settings["automation"]>): Mode | undefined => {
    // A project cannot override the user's `manual` with `auto`.
    const kept = user.automation?.[key] === "manual" ? "manual" : undefined;
    const given =
      own.automation?.[key] || kept || layers.map((layer) => layer.automation?.[key]).find(Boolean);
    return given && (given === "auto" ? "auto" : "manual");
  };
  return {
    convention: first("convention"),
    model: first("model"),
    baseUrl: first("baseUrl"),
    models: all((layer) => layer.models),
    agentDirs: [user, project, own].flatMap((layer) => layer.agentDirs ?? []),
    skillDirs: all((layer) => layer.skillDirs),
    pluginDirs: first("pluginDirs") && all((layer) => layer.pluginDirs),
    pluginsFrom: first("pluginsFrom") && all((layer) => layer.pluginsFrom),
    mandatorySkills: all((layer) => layer.mandatorySkills),
    aliases: { ...user.aliases, ...project.aliases, ...own.aliases },
    automation: { models: mode("models"), skills: mode("skills"), mcpServers: mode("mcpServers") },
    permissions: {
      allow: all((layer) => layer.permissions?.allow),
      ask: all((layer) => layer.permissions?.ask),
      deny: all((layer) => layer.permissions?.deny),
      ...(clientRules.length > 0 && { clientRules }),
    },
  };
}
