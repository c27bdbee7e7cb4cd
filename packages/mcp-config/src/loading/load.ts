import type { Diagnostic, McpServerConfig, Workspace } from "@saddlery/contracts";
import { type Approval, type Files, readFiles, withStoreSnapshot } from "@saddlery/workspace";
import { clientNames, formatOf, type McpClient } from "../formats/index.js";
import { cachedFinder } from "../formats/locations.js";
import type { SecretStore } from "../secrets/secrets.js";
import { type LoadState, readEntries } from "./read-entries.js";
import { createReader, problemWith } from "./reading.js";
import { inFolder } from "./server-folder.js";
import { isLoaded, sourcesOf } from "./sources.js";
import { unloadedServers } from "./unloaded.js";

/** The options of `loadServers`. */
export interface LoadOptions {
  workspace: Workspace;
  /**
   * The clients whose configs are read, highest precedence first, though any project entry beats any user entry. A
   * client named here is read the way it reads its own files. Default: the usual files of `clientNames`, with a
   * diagnostic for servers found in any other file.
   */
  clients?: readonly McpClient[];
  /** Load only this scope. Default: both. */
  scope?: "project" | "user";
  /**
   * Where separately stored secrets are read from. Default: the workspace's `store`, or else `secrets.json` beside the
   * settings.
   */
  secretStore?: SecretStore;
  /** The maximum size of a config file. Default: 64 MiB, and 1 MiB for a project's TOML. */
  maxBytes?: number;
  /**
   * The maximum number of servers in one file. Default: 1,000 for a project's file, and no limit for the user's own.
   */
  maxServers?: number;
  signal?: AbortSignal;
}

/** A configured server. Serializing it as JSON reveals no secrets. */
export interface ServerEntry {
  name: string;
  /** The server's config, with its secrets redacted. `reveal` returns the real values. */
  config: McpServerConfig;
  client: string;
  /** The name of the plugin that provides this server, if any. */
  plugin?: string;
  scope: "project" | "user";
  path: string;
  /** The other files whose entries of this name give it fields, for a client that merges them. */
  mergedFrom?: string[];
  /** The folder that it runs in, if not the workspace's. */
  folder?: string;
  enabled: boolean;
  /** Whether the user has approved this server. The user's own servers are always approved. */
  approved: boolean;
  /** The lower-precedence entries of the same name, which this one overrides. */
  shadows: ServerEntry[];
  /** The config as written, secrets and all. Variables are not filled in. */
  reveal(): McpServerConfig;
  /** Returns the config to show when asking for approval. Only the secrets that the user stored are redacted. */
  review?(): McpServerConfig;
  /** What to give the trust store, to approve this server just as it was loaded. */
  approval(): Approval;
  /** The fields of its entry that only its own client understands. */
  unknownKeys(): string[];
}

async function readServers(
  files: Files,
  options: LoadOptions,
): Promise<{ servers: ServerEntry[]; diagnostics: Diagnostic[] }> {
  const { workspace } = files;
  const { clients, scope, maxBytes } = options;
  const isNamed = clients !== undefined;
  const formats = [...new Set((clients ?? clientNames).map(formatOf))];
  const reported = new Map<string, Diagnostic>();
  const report = (diagnostic: Diagnostic): void => {
    reported.set(diagnostic.message, diagnostic);
  };
  const loading: LoadState = {
    files,
    find: cachedFinder(workspace),
    read: createReader(formats, workspace, maxBytes),
    formats,
    sources: sourcesOf(files, formats, report),
    isNamed,
    scope,
    options,
    report,
    entries: new Map(),
    rules: new Map(),
  };
  for (const source of loading.sources) {
    if (!isLoaded(source, isNamed) || (scope && source.scope !== scope)) continue;
    await readEntries(loading, source).catch((error: unknown) =>
      report(problemWith(error, source.location.path)),
    );
  }
  const unloaded = await unloadedServers(loading).catch((error: unknown) => [
    problemWith(error, workspace.cwd),
  ]);
  for (const diagnostic of unloaded) report(diagnostic);

  const winners = new Map<string, ServerEntry>();
  for (const entry of [...loading.entries.values()].flatMap((item) => item ?? [])) {
    const winner = winners.get(entry.name);
    if (!winner) winners.set(entry.name, entry);
    else {
      winner.shadows.push(entry);
      report({
        code: "server-shadowed",
        severity: "info",
        path: entry.path,
        message: `"${entry.name}" in ${entry.path} is shadowed by the one in ${winner.path}.`,
      });
    }
  }
  return { servers: [...winners.values()], diagnostics: [...reported.values()] };
}

/**
 * Loads the servers from the clients' config files, and merges them by name. A bad file or entry becomes a diagnostic,
 * and does not stop the others from loading.
 */
export async function loadServers(
  options: LoadOptions,
): Promise<{ servers: ServerEntry[]; diagnostics: Diagnostic[] }> {
  return readFiles(withStoreSnapshot(options.workspace), (files) => readServers(files, options), options);
}

/** The enabled and approved servers, with their secrets, as a pool takes them. `trustProject` waives approval. */
export function runnableServers(
  servers: readonly ServerEntry[],
  options: { trustProject?: boolean } = {},
): Record<string, McpServerConfig> {
  const runnable = servers.filter(({ enabled, approved }) => enabled && (approved || options.trustProject));
  return Object.fromEntries(runnable.map(({ name, reveal, folder }) => [name, inFolder(reveal(), folder)]));
}
