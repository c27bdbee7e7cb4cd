import { mkdir } from "node:fs/promises";
import type { Diagnostic, McpServerConfig, Workspace } from "@saddlery/contracts";
import { runnableServers, type ServerEntry } from "@saddlery/mcp-config";
import type { LoadedPlugin } from "../load-types.js";
import { failure } from "../reading/data-file.js";

/** The servers of some plugins, ready for a pool. */
export interface PluginServers {
  /** The plugins' servers, except those whose name was already taken. */
  entries: ServerEntry[];
  /** The configs of the enabled and approved servers, including their secrets. */
  runnable: Record<string, McpServerConfig>;
  diagnostics: Diagnostic[];
}

/**
 * Collects the servers of the plugins, and creates the data folders for those that may run. If a name clashes, the
 * server in `others` wins. `trustProject` waives approval only for the project's plugins.
 */
export async function pluginServers(
  plugins: readonly LoadedPlugin[],
  {
    workspace,
    trustProject,
    others = [],
  }: { workspace: Workspace; trustProject?: boolean; others?: readonly ServerEntry[] },
): Promise<PluginServers> {
  const result: PluginServers = { entries: [], runnable: {}, diagnostics: [] };
  const holders = new Map(others.map((entry) => [entry.name, entry]));
  for (const { serverEntries, scope, dataFolder, variables } of plugins) {
    const kept: ServerEntry[] = [];
    for (const entry of serverEntries) {
      const holder = holders.get(entry.name);
      if (holder) {
        const message = `"${entry.name}" in ${entry.path} is shadowed by the one in ${holder.path}.`;
        result.diagnostics.push({ code: "server-shadowed", severity: "warning", path: entry.path, message });
        continue;
      }
      holders.set(entry.name, entry);
      kept.push(entry);
    }
    const runnable = runnableServers(kept, { trustProject: trustProject && scope === "project" });
    result.entries.push(...kept);
    Object.assign(result.runnable, runnable);
    if (Object.keys(runnable).length === 0 || !variables.data || workspace.fs) continue;
    await mkdir(dataFolder, { recursive: true, mode: 0o700 }).catch((error: unknown) =>
      result.diagnostics.push(failure(error, dataFolder, "file-unwritable")),
    );
  }
  return result;
}
