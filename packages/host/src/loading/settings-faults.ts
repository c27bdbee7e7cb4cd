// Handles settings values that have the right type but cannot be used. Each is reported and skipped, and the rest of
// the file still applies.
import { clientProfiles, findProfile } from "@saddlery/clients";
import { type Diagnostic, errorMessage } from "@saddlery/contracts";
import type { Catalog } from "@saddlery/skills-core";
import { type LoadedSettings, settingsPath } from "@saddlery/workspace";
import type { HostOptions } from "../types.js";

type Scope = "project" | "user";

export const settingsFileOf = ({ workspace, store }: HostOptions, scope: Scope): string =>
  settingsPath(scope === "user" ? { workspace, scope } : { workspace, store });

/** Returns the settings with any unknown `convention` removed, and adds a diagnostic for each. */
export function withKnownConventions(options: HostOptions, loaded: LoadedSettings): LoadedSettings {
  const checked = { ...loaded, diagnostics: [...loaded.diagnostics] };
  for (const scope of ["user", "project"] as const) {
    const { convention, ...rest } = loaded[scope];
    if (convention === undefined || convention === "all" || findProfile(convention)?.skills) continue;
    const names = clientProfiles.flatMap(({ name, shortName = name, skills }) => (skills ? shortName : []));
    checked[scope] = rest;
    checked.diagnostics.push({
      code: "setting-invalid",
      severity: "error",
      path: settingsFileOf(options, scope),
      message: `There is no convention "${convention}", so it is ignored. Choose one of: all, ${names.join(", ")}.`,
    });
  }
  return checked;
}

/**
 * Registers the merged aliases with a catalog. An invalid alias from a settings file is returned as a diagnostic, while
 * one from the options throws.
 */
export function registerAliases(
  catalog: Catalog,
  aliases: Record<string, string>,
  options: HostOptions,
  { project }: LoadedSettings,
): Diagnostic[] {
  return Object.entries(aliases).flatMap(([alias, target]): Diagnostic[] => {
    try {
      catalog.registerAlias(alias, target);
      return [];
    } catch (error) {
      if (options.aliases?.[alias]) throw error;
      const path = settingsFileOf(options, project.aliases?.[alias] ? "project" : "user");
      return [{ code: "setting-invalid", severity: "error", path, message: errorMessage(error) }];
    }
  });
}
