import { relative } from "node:path";
import { type Diagnostic, errorMessage, isRecord, SaddleryError, type Workspace } from "@saddlery/contracts";
import { globMatcher } from "@saddlery/contracts/glob";
import { type Approval, filesOf, findProject, trustsHome } from "@saddlery/workspace";
import { recordOf, valueAt } from "../data.js";
import type { EditContext } from "../editing/context.js";
import type { ConfigData, ConfigFormat, ConfigLocation, FormatContext, FoundServer } from "../format.js";
import type { ProfileSwitch } from "../formats/profile-switches.js";
import { MAX_CONFIG_BYTES, MAX_SEARCHED_CHARACTERS } from "../limits.js";
import {
  fileSecretStore,
  isFileStore,
  openSecretStore,
  type SecretScope,
  type SecretStore,
} from "../secrets/secrets.js";
import { saysOff } from "../switches/flags.js";
import { openDocument } from "../text/document.js";

/** Parses files, each once. A missing one is empty. */
export interface Reader {
  (path: string): Promise<ConfigData>;
  /** Whether a file that failed to parse may contain `word`. True if its text is not available to search. */
  mayHold(path: string, word: string): boolean;
}

/**
 * The size limit for a file. Undefined means the default for its syntax, which is set low for untrusted project
 * files. The user's own configs get the full limit.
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
    // Loading reports that failure once. Ignore it here, so that the other clients' files can still be read.
    return false;
  }
}

export function createReader(
  formats: readonly ConfigFormat[],
  workspace: Workspace,
  maxBytes?: number,
): Reader {
  const parsed = new Map<string, Promise<ConfigData>>();
  const texts = new Map<string, string>();
  const parse = async (path: string): Promise<ConfigData> => {
    const text = filesOf(workspace).readText(path, { maxBytes: maxBytes ?? MAX_CONFIG_BYTES });
    if (text === undefined) return {};
    try {
      return (await openDocument(path, text, sizeLimitOf(path, formats, workspace, maxBytes))).data;
    } catch (error) {
      if (text.length <= MAX_SEARCHED_CHARACTERS) texts.set(path, text);
      throw error;
    }
  };
  const read = (path: string): Promise<ConfigData> => {
    const data = parsed.get(path) ?? parse(path);
    parsed.set(path, data);
    return data;
  };
  const mayHold = (path: string, word: string): boolean => texts.get(path)?.includes(word) ?? true;
  return Object.assign(read, { mayHold });
}

export function problemWith(error: unknown, path: string): Diagnostic {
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

export const secretScope = ({ scope }: ConfigLocation, workspace: Workspace): SecretScope =>
  scope === "project" ? { project: workspace } : {};

export async function contextFor(
  location: ConfigLocation,
  workspace: Workspace,
  store: SecretStore = workspace.store ? openSecretStore(workspace) : fileSecretStore(),
): Promise<FormatContext> {
  // Skip the file store if the workspace has its own `fs`. That store lies beside the settings, and secrets are never
  // read from a workspace's `fs`.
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

export function approvalFor({ name, stored }: FoundServer, { workspace, location }: FormatContext): Approval {
  return {
    id: `mcp-server:${relative(findProject(workspace).root, location.path)}:${name}`,
    content: stored,
  };
}

export function isOff({ kind, keys, wildcards }: ProfileSwitch, name: string, data: ConfigData): boolean {
  const value = valueAt(data, keys);
  if (kind === "enabled" || kind === "disabled") return saysOff(kind, value);
  const names: unknown[] =
    Array.isArray(value) || (typeof value === "string" && value)
      ? [value].flat()
      : Object.keys(recordOf(value));
  const isListed = names.includes(name) || (wildcards === true && names.some((item) => fits(item, name)));
  return kind === "deny-list" ? isListed : names.length > 0 && !isListed;
}

function fits(pattern: unknown, name: string): boolean {
  // Only `*` and `?` are special.
  return (
    typeof pattern === "string" &&
    globMatcher(pattern.replace(/\*+/g, "*").replace(/[^\w*?-]/g, "\\$&"))(name)
  );
}
