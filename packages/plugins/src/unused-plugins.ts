import { existsSync } from "node:fs";
import { clientProfiles, findProfile } from "@saddlery/clients";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { placeFinder, type Settings } from "@saddlery/workspace";

/**
 * Reports the plugin folders of clients that the settings do not select, since an agent does not get those plugins. It
 * checks only the local disk.
 */
export function unusedPlugins(
  workspace: Workspace,
  { convention, pluginsFrom = [] }: Settings,
): Diagnostic[] {
  if (workspace.fs) return [];
  const find = placeFinder(workspace);
  const chosen = [convention, ...pluginsFrom].map(findProfile);
  return clientProfiles
    .filter((profile) => profile.pluginInstalls && !chosen.includes(profile))
    .flatMap(({ name, title = name, plugins = [] }) =>
      plugins
        .flatMap(find)
        .filter(({ path }) => existsSync(path))
        .map(({ path }): Diagnostic => {
          const message = `${title} keeps its plugins here. Their skills, roles and servers are not loaded. To load them, add "pluginsFrom": ["${name}"] to your settings.`;
          return { code: "client-plugins-unused", severity: "info", path, message };
        }),
    );
}
