import { isAbsolute, join } from "node:path";
import {
  type Diagnostic,
  errorMessage,
  isRecord,
  type McpServerConfig,
  SaddleryError,
  transportOf,
  type Workspace,
} from "@saddlery/contracts";
import { REDACTED, redactServer } from "@saddlery/contracts/redact";
import {
  type Approval,
  type Files,
  openTrustStore,
  readFiles,
  trustsHome,
  withStoreSnapshot,
} from "@saddlery/workspace";
import { mapValues } from "./data.js";
import type { ConfigFormat, ConfigLocation, FormatContext, FoundServer } from "./format.js";
import { type ClientName, clientNames, formatOf } from "./formats/index.js";
import { MAX_SERVERS } from "./limits.js";
import { hideOwnSecrets } from "./own-secrets.js";
import { approvalFor, contextFor, createReader, isOff, serversIn, soundConfig } from "./reading.js";
import { isFileStore, type SecretStore } from "./secrets.js";

/** Whose servers to load. */
export interface LoadOptions {
  workspace: Workspace;
  /** Highest precedence first, though any project's entry beats any user's. Default: all. */
  clients?: readonly (ClientName | ConfigFormat)[];
  /** Default: both. */
  scope?: "project" | "user";
  /** Default: the workspace's `store`, or else `secrets.json` beside the settings. */
  secretStore?: SecretStore;
  /** The size of a file. Default: 64 MiB, and 1 MiB for a project's TOML. */
  maxBytes?: number;
  /** The servers in one file. Default: 1,000 for a project's, and no limit for the user's own. */
  maxServers?: number;
  signal?: AbortSignal;
}

/** A configured server. As JSON, it holds no secret. */
export interface ServerEntry {
  name: string;
  /** With its secrets hidden. */
  config: McpServerConfig;
  client: string;
  scope: "project" | "user";
  path: string;
  /** The folder that it runs in, if not the workspace's. */
  folder?: string;
  enabled: boolean;
  /** The user's own servers always are. */
  approved: boolean;
  /** The entries of the same name that lost to this one. */
  shadows: ServerEntry[];
  /** The config as written, secrets and all. Variables are not filled in. */
  reveal(): McpServerConfig;
  /** The config as whoever approves it must see it: whole, but for the secrets that the user stored. */
  review?(): McpServerConfig;
  /** What to give the trust store, to approve this server just as it was loaded. */
  approval(): Approval;
  /** The fields of its entry that only its own client understands. */
  unknownKeys(): string[];
}

interface Place {
  format: ConfigFormat;
  location: ConfigLocation;
  /** The same for two clients that read one map in one file. */
  identity: string;
}

/** A file that cannot be resolved is reported when it is read. */
function identityOf({ path, keys }: ConfigLocation, files: Files): string {
  try {
    return [files.realPath(path), keys].join("\0");
  } catch {
    return [path, keys].join("\0");
  }
}

/** Where the agent may have written the home folder, a file in it has no more standing than the project's. */
const scopeOf = ({ scope }: ConfigLocation, workspace: Workspace): ConfigLocation["scope"] =>
  trustsHome(workspace) ? scope : "project";

function placesOf(
  files: Files,
  { clients = clientNames, scope }: LoadOptions,
  report: (diagnostic: Diagnostic) => void,
): Place[] {
  const { workspace } = files;
  const locationsOf = (format: ConfigFormat): ConfigLocation[] => {
    try {
      return format.locate(workspace);
    } catch (error) {
      report(problemWith(error, workspace.cwd));
      return [];
    }
  };
  const tiers = clients.map(formatOf).flatMap((format) => {
    const locations = locationsOf(format);
    const lastOfProject = locations.findLastIndex((location) => location.scope === "project");
    return locations.map((location, index) => ({
      format,
      location,
      identity: identityOf(location, files),
      isNear: index <= lastOfProject,
    }));
  });
  // In the home folder, a "project" file is the user's own.
  const users = new Set(
    tiers.flatMap(({ location, identity }) => (location.scope === "user" ? identity : [])),
  );
  return tiers
    .filter(
      ({ location, identity }) =>
        (location.scope === "user" || !users.has(identity)) &&
        (scope === undefined || scope === scopeOf(location, workspace)),
    )
    .sort((a, b) => Number(b.isNear) - Number(a.isNear));
}

function problemWith(error: unknown, path: string): Diagnostic {
  const known = error instanceof SaddleryError ? error : undefined;
  const line = isRecord(known?.cause) ? known.cause.line : undefined;
  return {
    code: known?.code ?? "config-invalid",
    severity: "error",
    message: errorMessage(error),
    path,
    ...(typeof line === "number" && { line }),
  };
}

async function readServers(
  files: Files,
  options: LoadOptions,
): Promise<{ servers: ServerEntry[]; diagnostics: Diagnostic[] }> {
  const { workspace } = files;
  const { secretStore, maxBytes, clients = clientNames } = options;
  const read = createReader(clients.map(formatOf), workspace, maxBytes);
  const trust = openTrustStore(workspace);
  const reported = new Map<string, Diagnostic>();
  const report = (diagnostic: Diagnostic): void => {
    reported.set(diagnostic.message, diagnostic);
  };
  /** If it cannot be told whether a server may run, it may not. */
  const orElse =
    <T>(fallback: T, path: string) =>
    (error: unknown): T => {
      report(problemWith(error, path));
      return fallback;
    };
  const entries = new Map<string, ServerEntry | undefined>();

  /**
   * A project's values can come with a clone, or be copied from its other files, so what is not known to be the
   * user's is shown. Neither can happen in an `fs`, and a `SecretStore` of the host's holds only the user's.
   */
  async function secretsForReview(context: FormatContext): Promise<Record<string, string>> {
    const mayBeProjects = !workspace.fs && (!secretStore || isFileStore(secretStore));
    if (context.location.scope === "project" && mayBeProjects)
      return hideOwnSecrets(context).catch(orElse(context.secrets, context.location.path));
    return mapValues(context.secrets, () => REDACTED);
  }

  async function readPlace({ format, location, identity }: Place): Promise<void> {
    const { path, folder } = location;
    const scope = scopeOf(location, workspace);
    const data = await read(path);
    const context = await contextFor(location, workspace, secretStore);
    const maxServers = options.maxServers ?? (scope === "project" ? MAX_SERVERS : Number.POSITIVE_INFINITY);
    const withinLimit = <T>(items: T[]): T[] => {
      if (items.length <= maxServers) return items;
      throw new SaddleryError(
        "config-too-large",
        `${path} is over the limit of ${maxServers} servers. Remove some.`,
      );
    };
    // A built-in format is stopped before it reads them, and any other after.
    const servers = withinLimit(serversIn(format, data, { ...context, select: withinLimit }));
    const hasStoredSecrets = Object.keys(context.secrets).length > 0;
    const reviewed = hasStoredSecrets
      ? serversIn(format, data, { ...context, secrets: await secretsForReview(context) })
      : servers;
    const entryFor = async (
      server: FoundServer,
      forReview: FoundServer,
    ): Promise<ServerEntry | undefined> => {
      const { name } = server;
      try {
        const config = soundConfig(server, (what) =>
          report({
            code: "config-partial",
            severity: "warning",
            path,
            message: `For the server "${name}", ${what}.`,
          }),
        );
        const approval = approvalFor(server, context);
        const approved =
          scope === "user" || (await trust.isApproved(approval).catch(orElse(false, trust.path)));
        const hidden = {
          reveal: () => structuredClone(config),
          review: () => forReview.decode(() => {}),
          approval: () => approval,
          unknownKeys: () => server.unknownKeys ?? [],
        };
        return {
          name,
          config: redactServer(config),
          client: format.name,
          scope,
          path,
          folder,
          enabled: true,
          approved,
          shadows: [],
          ...hidden,
        };
      } catch (error) {
        report({
          code: "server-invalid",
          severity: "error",
          path,
          message: `The server "${name}" was skipped: ${errorMessage(error)}.`,
        });
        return undefined;
      }
    };
    for (const [index, server] of servers.entries()) {
      const key = `${identity}\0${server.name}`;
      // Of two clients that share a file, the first reads it, and either can turn a server off.
      if (!entries.has(key)) entries.set(key, await entryFor(server, reviewed[index] ?? server));
      const entry = entries.get(key);
      for (const item of format.switches?.(server.name, data, context) ?? []) {
        const off = await read(item.path).then(
          (switches) => isOff(item, server.name, switches),
          orElse(true, item.path),
        );
        if (entry && off) entry.enabled = false;
      }
    }
  }
  for (const place of placesOf(files, options, report))
    await readPlace(place).catch(orElse(undefined, place.location.path));

  const winners = new Map<string, ServerEntry>();
  for (const entry of [...entries.values()].flatMap((item) => item ?? [])) {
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

/** Reads the clients' files and merges them by name. A bad file or entry costs only itself. */
export async function loadServers(
  options: LoadOptions,
): Promise<{ servers: ServerEntry[]; diagnostics: Diagnostic[] }> {
  return readFiles(withStoreSnapshot(options.workspace), (files) => readServers(files, options), options);
}

/** A config that runs in its own file's folder, wherever the agent works. */
export function inFolder(config: McpServerConfig, folder: string | undefined): McpServerConfig {
  const { cwd = "" } = config;
  const isPlaced =
    folder === undefined || transportOf(config) !== "stdio" || isAbsolute(cwd) || cwd.startsWith("${");
  return isPlaced ? config : { ...config, cwd: join(folder, cwd) };
}

/** The enabled and approved servers, with their secrets, as a pool takes them. `trustProject` waives approval. */
export function runnableServers(
  servers: readonly ServerEntry[],
  options: { trustProject?: boolean } = {},
): Record<string, McpServerConfig> {
  const runnable = servers.filter(({ enabled, approved }) => enabled && (approved || options.trustProject));
  return Object.fromEntries(runnable.map(({ name, reveal, folder }) => [name, inFolder(reveal(), folder)]));
}
