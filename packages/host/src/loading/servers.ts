import type { Diagnostic, McpServerConfig } from "@saddlery/contracts";
import { redactServer } from "@saddlery/contracts/redact";
import { loadServers, runnableServers, type ServerEntry } from "@saddlery/mcp-config";
import type { LoadedPlugins } from "@saddlery/plugins";
import type { HostOptions } from "../types.js";
import { serversOfPlugins } from "./plugins.js";

/** The servers of the config files, of the plugins and of the host's own code. */
export interface HostServers {
  entries: ServerEntry[];
  /** What the pool gets. */
  runnable: Record<string, McpServerConfig>;
  diagnostics: Diagnostic[];
}

/** Builds the entry for a server that the host's options supply. Such a server has no file and needs no approval. */
function entryOf(name: string, config: McpServerConfig, shadows: ServerEntry[]): ServerEntry {
  return {
    name,
    config: redactServer(config),
    client: "host",
    scope: "user",
    path: "",
    enabled: true,
    approved: true,
    shadows,
    reveal: () => structuredClone(config),
    approval: () => ({ id: `host:${name}`, content: config }),
    unknownKeys: () => [],
  };
}

export async function readServers(
  options: HostOptions,
  plugins: Promise<LoadedPlugins>,
): Promise<HostServers> {
  const { workspace, clients, trustProject, secretStore, configOptions, poolOptions } = options;
  const { servers: configured, diagnostics } = await loadServers({
    ...configOptions,
    workspace,
    clients,
    secretStore,
  });
  const ofPlugins = await serversOfPlugins((await plugins).plugins, options, configured);
  diagnostics.push(...ofPlugins.diagnostics);
  const inFiles = [...configured, ...ofPlugins.entries];
  const fromFiles = { ...runnableServers(configured, { trustProject }), ...ofPlugins.runnable };
  const given = { ...fromFiles, ...poolOptions?.servers };
  const runnable = options.adaptServers?.(given) ?? given;
  const own = Object.entries(runnable)
    .filter(([name]) => Object.hasOwn(poolOptions?.servers ?? {}, name) || !Object.hasOwn(fromFiles, name))
    .map(([name, config]) =>
      entryOf(
        name,
        config,
        inFiles.filter((entry) => entry.name === name),
      ),
    );
  const shadowed = new Set(own.flatMap(({ shadows }) => shadows));
  return { entries: [...inFiles.filter((entry) => !shadowed.has(entry)), ...own], runnable, diagnostics };
}
