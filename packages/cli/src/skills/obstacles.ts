// Why a skill that was asked for is not in the catalog.
import type { Report } from "@saddlery/host";

/** If a missing skill's name starts with a server that cannot start, returns a sentence that says why. */
export function whyUnasked(skillName: string, { servers }: Report): string | undefined {
  const server = servers.find(({ name }) => skillName.startsWith(`${name}:`));
  return server?.obstacle && `The MCP server "${server.name}" ${server.obstacle}.`;
}

/** If a missing skill's name starts with a plugin that is not on, returns a sentence that says why. */
export function whyPluginOff(skillName: string, { plugins }: Report): string | undefined {
  const namesakes = plugins.filter(({ name }) => skillName.startsWith(`${name}:`));
  const [plugin] = namesakes;
  if (!plugin || namesakes.some(({ state }) => state === "on")) return undefined;
  return `The plugin "${plugin.name}" is off: ${plugin.reason}. See "saddlery plugins enable ${plugin.name}".`;
}
