// Tells whether two copies of a server say the same, however their clients spell it.
import { compareText, isRecord, type McpServerConfig, transportOf } from "@saddlery/contracts";
import type { ServerEntry } from "./load.js";

/**
 * Fields left out of the comparison. They are derived from the client whose file an entry is in, and not written by a
 * person.
 */
const CLIENT_HABITS = ["sseFallback", "oauth.callbackHost"];
const UNORDERED = ["includeTools", "excludeTools"];

/**
 * Flattens a config to dotted names, such as `env.TOKEN`, leaving out the values that are unset or mean the same as
 * unset.
 */
function flatFields(config: McpServerConfig): Map<string, string> {
  const fields = new Map<string, string>();
  for (const [name, value] of Object.entries({ ...config, transport: transportOf(config) })) {
    if (isRecord(value)) {
      for (const [key, item] of Object.entries(value))
        if (item !== undefined)
          fields.set(`${name}.${name === "headers" ? key.toLowerCase() : key}`, JSON.stringify(item));
      continue;
    }
    // An empty `includeTools` offers no tool. Any other empty list is as good as none.
    const isEmptyList = Array.isArray(value) && value.length === 0 && name !== "includeTools";
    if (value === undefined || value === false || isEmptyList) continue;
    const isUnordered = Array.isArray(value) && UNORDERED.includes(name);
    fields.set(name, JSON.stringify(isUnordered ? value.toSorted(compareText) : value));
  }
  for (const name of CLIENT_HABITS) fields.delete(name);
  return fields;
}

export function differingConfigFields(a: McpServerConfig, b: McpServerConfig): string[] {
  const [first, second] = [flatFields(a), flatFields(b)];
  const names = new Set([...first.keys(), ...second.keys()]);
  return [...names].filter((name) => first.get(name) !== second.get(name)).sort(compareText);
}

/**
 * Lists the fields in which two servers differ, such as `args`, `env.TOKEN` or `enabled`. Secrets are compared, but
 * only field names are returned. The list is empty for identical copies.
 */
export function differingFields(a: ServerEntry, b: ServerEntry): string[] {
  return [...differingConfigFields(a.reveal(), b.reveal()), ...(a.enabled === b.enabled ? [] : ["enabled"])];
}
