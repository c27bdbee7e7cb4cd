import { join } from "node:path";
import {
  isRecord,
  type McpServerConfig,
  type McpTransport,
  transportOf,
  type Workspace,
} from "@saddlery/contracts";
import { findProject, userFolders } from "@saddlery/workspace";
import { mapValues } from "../data.js";
import type { ConfigData, ConfigLocation } from "../format.js";

const TRANSPORTS: Record<string, McpTransport> = {
  local: "stdio",
  remote: "http",
  "streamable-http": "http",
  streamableHttp: "http",
  streamable_http: "http",
};

/** People write `"PORT": 8080` and `["--port", 8080]`. Anything odder is left for the check of the whole config. */
const asText = (value: unknown): unknown =>
  typeof value === "number" || typeof value === "boolean" ? String(value) : value;

export const textMap = (value: unknown): Record<string, string> | undefined =>
  (isRecord(value)
    ? mapValues(Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null)), asText)
    : value) as Record<string, string> | undefined;

export const scaled = (value: unknown, factor: number): number | undefined =>
  value === undefined || value === null ? undefined : Number((Number(value) * factor).toPrecision(12));

/** The fields that most clients spell alike. */
export function decodeUsual(entry: ConfigData): McpServerConfig {
  const { command, args, env, url, headers } = entry;
  const type = (entry.type ?? entry.transport) as McpTransport | undefined;
  const config = {
    command,
    args: Array.isArray(args) ? args.map(asText) : args,
    env: textMap(env),
    url,
    headers: textMap(headers),
  } as McpServerConfig;
  return {
    transport:
      type === undefined ? (command && url ? undefined : transportOf(config)) : (TRANSPORTS[type] ?? type),
    ...config,
  };
}

export function encodeUsual({ command, args, env, url, headers }: McpServerConfig): ConfigData {
  return { command, args, env, url, headers };
}

/** Where desktop programs keep their settings. */
export function applicationFolder(workspace: Workspace): string {
  const platform = workspace.platform ?? process.platform;
  if (platform === "darwin") return join(workspace.home, "Library", "Application Support");
  return platform === "win32"
    ? (workspace.env.APPDATA ?? join(workspace.home, "AppData", "Roaming"))
    : userFolders(workspace).xdgConfig;
}

/** A file in each folder from `cwd` up to the project's root, or in the root alone. */
export function projectFiles(
  workspace: Workspace,
  where: "upward" | "root",
  ...names: string[]
): ConfigLocation[] {
  const { root, folders } = findProject(workspace);
  return (where === "root" ? [root] : folders).flatMap((folder) =>
    names.map(
      (name): ConfigLocation => ({ scope: "project", path: join(folder, name), folder, takesNew: true }),
    ),
  );
}

export const userFile = (...path: string[]): ConfigLocation => ({
  scope: "user",
  path: join(...path),
  takesNew: true,
});

export function refuseTransport(config: McpServerConfig, ...supported: McpTransport[]): void {
  if (!supported.includes(transportOf(config)))
    throw new Error(`its file takes ${supported.join(" and ")} servers only`);
}

export const recordOf = (value: unknown): ConfigData => (isRecord(value) ? value : {});
