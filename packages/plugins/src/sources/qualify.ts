// Prepares a plugin's parts for use in a host: prefixes their names with the plugin's, and fills in their variables.

import type { LoadedPlugin } from "../load-types.js";
import { serverNameOf } from "../servers/approvals.js";
import { fill } from "../variables.js";

export function qualified({ name: plugin }: LoadedPlugin, name: string): string {
  return name.startsWith(`${plugin}:`) ? name : `${plugin}:${name}`;
}

/** Adds the `plugin:` prefix to the names that refer to the plugin's own skills or commands. */
export function skillNames(plugin: LoadedPlugin, names: string[] | undefined): string[] | undefined {
  const own = [...plugin.skills, ...plugin.commands];
  return names?.map((name) => (own.some((skill) => skill.name === name) ? qualified(plugin, name) : name));
}

export function serverNames(plugin: LoadedPlugin, names: string[] | undefined): string[] | undefined {
  return names?.map((name) => {
    const own = plugin.servers.find((server) => server.name === name);
    return own ? serverNameOf(plugin, own) : name;
  });
}

/**
 * Fills in the plugin's variables, if its format does so in text. References to secrets stay unfilled, since `values`
 * contains none.
 */
export function filledText<T extends string | string[] | undefined>(
  { variables, values }: LoadedPlugin,
  text: T,
): T {
  return variables.fillsText ? fill(text, new Map(Object.entries(values))) : text;
}
