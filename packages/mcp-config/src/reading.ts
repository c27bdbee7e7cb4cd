import { relative } from "node:path";
import {
  errorMessage,
  type McpServerConfig,
  SaddleryError,
  serverConfigFault,
  type Workspace,
} from "@saddlery/contracts";
import { type Approval, filesOf, findProject, trustsHome } from "@saddlery/workspace";
import { valueAt } from "./data.js";
import type { EditContext } from "./edit-context.js";
import type {
  ConfigData,
  ConfigFormat,
  ConfigLocation,
  FormatContext,
  FoundServer,
  ServerSwitch,
} from "./format.js";
import { MAX_CONFIG_BYTES } from "./limits.js";
import {
  fileSecretStore,
  isFileStore,
  openSecretStore,
  type SecretScope,
  type SecretStore,
} from "./secrets.js";
import { openDocument } from "./text/document.js";

/** Parses files, each once. A missing one is empty. */
export type Reader = (path: string) => Promise<ConfigData>;

/**
 * The size that a file may have. Undefined leaves it to the file's syntax, whose limit is set for what a
 * stranger wrote. The user's own configs have the full limit.
 */
export function sizeLimitOf(
  path: string,
  formats: readonly ConfigFormat[],
  workspace: Workspace,
  maxBytes: number | undefined,
): number | undefined {
  if (maxBytes !== undefined) return maxBytes;
  const isUsers = trustsHome(workspace) && formats.some((format) => isUsersConfig(path, format, workspace));
  return isUsers ? MAX_CONFIG_BYTES : undefined;
}

export function isUsersConfig(path: string, format: ConfigFormat, workspace: Workspace): boolean {
  try {
    return format.locate(workspace).some((location) => location.scope === "user" && location.path === path);
  } catch {
    // Loading reports that failure once. It must not cost the other clients their files.
    return false;
  }
}

export function createReader(
  formats: readonly ConfigFormat[],
  workspace: Workspace,
  maxBytes?: number,
): Reader {
  const parsed = new Map<string, Promise<ConfigData>>();
  const read: Reader = async (path) => {
    const text = filesOf(workspace).readText(path, { maxBytes: maxBytes ?? MAX_CONFIG_BYTES });
    if (text === undefined) return {};
    return (await openDocument(path, text, sizeLimitOf(path, formats, workspace, maxBytes))).data;
  };
  return (path) => {
    const data = parsed.get(path) ?? read(path);
    parsed.set(path, data);
    return data;
  };
}

export const secretScope = ({ scope }: ConfigLocation, workspace: Workspace): SecretScope =>
  scope === "project" ? { project: workspace } : {};

export async function contextFor(
  location: ConfigLocation,
  workspace: Workspace,
  store: SecretStore = workspace.store ? openSecretStore(workspace) : fileSecretStore(),
): Promise<FormatContext> {
  // The file store lies beside the settings, and secrets never come from a workspace's `fs`.
  const isReadable = !(workspace.fs && isFileStore(store));
  return {
    workspace,
    location,
    secrets:
      location.hasSecrets && isReadable
        ? { ...(await store.read(location.path, secretScope(location, workspace))) }
        : {},
    lose: () => {},
  };
}

export function serversIn(format: ConfigFormat, data: ConfigData, context: EditContext): FoundServer[] {
  try {
    return format.read(data, context);
  } catch (cause) {
    if (cause instanceof SaddleryError) throw cause;
    throw new SaddleryError(
      "config-invalid",
      `In ${context.location.path}, ${errorMessage(cause)}. It was left alone; mend it first.`,
      { cause },
    );
  }
}

export function serverNamed(
  name: string,
  format: ConfigFormat,
  data: ConfigData,
  context: EditContext,
): FoundServer | undefined {
  const select = (names: string[]): string[] => (names.includes(name) ? [name] : []);
  return serversIn(format, data, { ...context, select }).find((server) => server.name === name);
}

/** A server's config, or an error that says why it has none that could run. */
export function soundConfig(server: FoundServer, lose: FormatContext["lose"] = () => {}): McpServerConfig {
  const config = server.decode(lose);
  const fault = serverConfigFault(config);
  if (fault) throw new Error(fault);
  return config;
}

export function approvalFor({ name, stored }: FoundServer, { workspace, location }: FormatContext): Approval {
  return {
    id: `mcp-server:${relative(findProject(workspace).root, location.path)}:${name}`,
    content: stored,
  };
}

export function isOff({ kind, keys }: ServerSwitch, name: string, data: ConfigData): boolean {
  const value = valueAt(data, keys);
  const names = Array.isArray(value) ? value : [];
  if (kind === "deny-list") return names.includes(name);
  return kind === "allow-list" ? names.length > 0 && !names.includes(name) : value === (kind === "disabled");
}
