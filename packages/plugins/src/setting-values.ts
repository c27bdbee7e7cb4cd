// The values of plugins' settings. All of them are the user's, and are kept with the user's secrets, never in a project.
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { openSecretStore, type SecretStore } from "@saddlery/mcp-config";
import { settingsPath } from "@saddlery/workspace";
import { settingText } from "./formats/settings.js";
import type { LoadedPlugin } from "./load-types.js";
import type { Data } from "./reading/data-file.js";
import type { PluginSetting } from "./types.js";

interface Storage {
  workspace: Workspace;
  secretStore?: SecretStore;
}

/**
 * Secrets and plain settings are stored under different keys, so a plugin's update cannot read a secret by
 * declaring it plain.
 */
const storedKey = (id: string, { key, isSecret }: PluginSetting): string =>
  `${isSecret ? "plugin-secret" : "plugin-setting"}:${id}:${key}`;

export async function readStoredValues({ workspace, secretStore }: Storage): Promise<Record<string, string>> {
  if (workspace.fs && !workspace.store && !secretStore) return {};
  return (secretStore ?? openSecretStore(workspace)).read(settingsPath({ workspace, scope: "user" }));
}

/** Resolves the value of each setting, by key. A value stored in Saddlery wins, then the client's, then the default. */
export function valuesOf(
  id: string,
  settings: readonly PluginSetting[],
  stored: Record<string, string>,
  ofClient: Data = {},
): Map<string, string> {
  const values = new Map<string, string>();
  for (const setting of settings) {
    const given = Object.hasOwn(ofClient, setting.key) ? settingText(ofClient[setting.key]) : undefined;
    const value = stored[storedKey(id, setting)] ?? given ?? setting.default;
    if (value !== undefined) values.set(setting.key, value);
  }
  return values;
}

/** Validates a value. Returns a description of what the setting expects, or undefined if the value is valid. */
function unmetType(
  { type, min = -Infinity, max = Infinity }: PluginSetting,
  value: string,
): string | undefined {
  if (type === "boolean") return /^(true|false)$/.test(value) ? undefined : "true or false";
  if (type !== "number") return undefined;
  if (value.trim() === "" || !Number.isFinite(Number(value))) return "a number";
  if (Number(value) < min) return `at least ${min}`;
  return Number(value) > max ? `at most ${max}` : undefined;
}

/**
 * Stores the value of a plugin's setting, or removes it if `value` is undefined. Throws if the plugin has no such
 * setting, or if the value is not of the setting's type.
 */
export async function setPluginSetting(
  plugin: Pick<LoadedPlugin, "id" | "name" | "settings">,
  key: string,
  value: string | undefined,
  {
    workspace,
    secretStore = openSecretStore(workspace),
  }: { workspace: Workspace; secretStore?: SecretStore },
): Promise<void> {
  const setting = plugin.settings.find((item) => item.key === key);
  if (!setting)
    throw new SaddleryError(
      "plugin-setting-not-found",
      `The plugin "${plugin.name}" has no such setting. It has: ${plugin.settings.map((item) => item.key).join(", ") || "none"}.`,
    );
  const wanted = value === undefined ? undefined : unmetType(setting, value);
  if (wanted)
    throw new SaddleryError(
      "plugin-setting-invalid",
      `The setting ${key} of "${plugin.name}" must be ${wanted}.`,
    );
  await secretStore.write(settingsPath({ workspace, scope: "user" }), {
    [storedKey(plugin.id, setting)]: value,
  });
}

/** Removes all values that are stored under a plugin's `id`, and resolves with their keys. */
export async function clearPluginSettings(
  id: string,
  {
    workspace,
    secretStore = openSecretStore(workspace),
  }: { workspace: Workspace; secretStore?: SecretStore },
): Promise<string[]> {
  const path = settingsPath({ workspace, scope: "user" });
  const own = Object.keys(await secretStore.read(path)).flatMap((stored) => {
    const [, owner, key] = /^plugin-(?:secret|setting):(.*):([^:]+)$/s.exec(stored) ?? [];
    return owner === id && key ? { stored, key } : [];
  });
  if (own.length > 0)
    await secretStore.write(path, Object.fromEntries(own.map(({ stored }) => [stored, undefined])));
  return own.map(({ key }) => key);
}
