// Finds servers that a person wrote down where their client does not look.
import { isRecord } from "@saddlery/contracts";
import { isSameData, valueAt } from "../data.js";
import type { ConfigData } from "../format.js";

/** Matches the keys that clients use for their map of servers, and likely misspellings of them. */
const MAP_KEY = /^(\w+\.)?(mcp|servers?|(mcp|context)[-_]?servers?)$/i;

export const looksLikeServer = (value: unknown): boolean =>
  ["command", "url", "serverUrl", "httpUrl"].some((key) => {
    const target = valueAt(value, [key]);
    return typeof target === "string" || Array.isArray(target);
  });

/** The names of what looks like servers in a map or a list. */
export function serverNamesIn(value: unknown): string[] {
  if (!isRecord(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, entry]) => {
    const name = Array.isArray(value) ? valueAt(entry, ["name"]) : key;
    return looksLikeServer(entry) ? String(name ?? `#${Number(key) + 1}`) : [];
  });
}

/** Servers found at the path `keys` in a file. An empty path means the top level. */
export interface Misplaced {
  keys: string[];
  names: string[];
}

/** Finds the servers in a file that are not under `ownKeys`. Omit `ownKeys` for a file that should have no servers. */
export function misplacedIn(data: ConfigData, ownKeys?: string[]): Misplaced[] {
  const mapKeysIn = (value: unknown): string[] =>
    isRecord(value) ? Object.keys(value).filter((key) => MAP_KEY.test(key)) : [];
  const candidates = mapKeysIn(data)
    .filter((key) => !isSameData([key], ownKeys))
    .flatMap((key) => [[key], ...mapKeysIn(data[key]).map((inner) => [key, inner])])
    .filter((keys) => !isSameData(keys, ownKeys));
  const lacksMap = ownKeys !== undefined && valueAt(data, ownKeys) === undefined;
  return [...candidates, ...(lacksMap ? [[]] : [])]
    .map((keys) => ({ keys, names: serverNamesIn(valueAt(data, keys)) }))
    .filter(({ names }) => names.length > 0);
}
