import { profileOf } from "@saddlery/clients";
import type { Workspace } from "@saddlery/contracts";
import { type LoadedPlugins, loadPlugins, summarizePlugin, unusedPlugins } from "@saddlery/plugins";
import { loadSettings, mergeSettings } from "@saddlery/workspace";
import type { CommandContext } from "../context.js";
import { printPlugin } from "./summary.js";

/** Loads the plugins as a host would. Throws `client-unknown` for an unknown convention. */
export async function findPlugins(
  workspace: Workspace,
  convention: string | undefined,
): Promise<LoadedPlugins> {
  if (convention !== undefined && convention !== "all") profileOf(convention);
  const settings = await loadSettings({ workspace });
  const loaded = await loadPlugins({ workspace, convention, settings });
  const ofSettings = settings.diagnostics.filter(({ severity }) => severity === "error");
  const unused = unusedPlugins(workspace, mergeSettings({ convention }, settings));
  return { ...loaded, diagnostics: [...ofSettings, ...loaded.diagnostics, ...unused] };
}

export async function list(
  { workspace, terminal, json }: CommandContext,
  flags: { convention?: string },
): Promise<void> {
  const { plugins: found, diagnostics } = await findPlugins(workspace, flags.convention);
  const plugins = await Promise.all(found.map((plugin) => summarizePlugin(plugin, { workspace })));
  if (json) return terminal.json({ plugins, diagnostics });
  for (const [index, plugin] of plugins.entries()) {
    if (index > 0) terminal.line();
    printPlugin(terminal, plugin);
  }
  const servers = plugins.flatMap((plugin) => plugin.servers);
  if (plugins.length === 0) terminal.note("No plugins here. They are read from .agents/plugins.");
  if (servers.length > 0)
    terminal.note('\nThe tokens leave out servers\' tools, which "saddlery inspect" counts.');
  if (servers.some(({ state }) => state === "waiting for approval"))
    terminal.note('To start the waiting servers, run "saddlery trust".');
  terminal.diagnostics(diagnostics);
}
