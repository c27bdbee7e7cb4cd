import { isDeepStrictEqual } from "node:util";
import { type McpServerConfig, transportOf } from "@saddlery/contracts";
import { REDACTED, redactServer } from "@saddlery/contracts/redact";
import { mapValues, valueAt } from "../data.js";
import type { ConfigData, ConfigLocation } from "../format.js";

export const STDIO_FIELDS = ["command", "args", "env", "envFile", "cwd"] as const;
export const REMOTE_FIELDS = ["url", "headers", "oauth", "sseFallback"] as const;

/** Groups the real values of the redacted arguments by the key that `keyOf` computes for each position. */
function hiddenBy(
  shown: string[],
  real: string[],
  keyOf: (args: string[], index: number) => string,
): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const [index, arg] of shown.entries()) {
    if (!arg.includes(REDACTED)) continue;
    const group = groups.get(keyOf(shown, index)) ?? [];
    group.push(real[index] ?? arg);
    groups.set(keyOf(shown, index), group);
  }
  return groups;
}

/**
 * Restores the real value of each argument that is passed back redacted. Arguments that look the same are matched by
 * the flag before them, and then by their order if none was removed. A fully redacted argument is identified only by
 * its flag, so it must keep that flag. An argument stays redacted if the match is ambiguous, or if a listing would
 * reveal it in its new position; the edit is then refused.
 */
function restoreArguments(given: string[], shown: string[], real: string[]): string[] {
  const textAt = (args: string[], index: number): string => args[index] ?? "";
  const withFlag = (args: string[], index: number): string => `${args[index - 1]}\0${args[index]}`;
  const byText = hiddenBy(shown, real, textAt);
  const byFlag = hiddenBy(shown, real, withFlag);
  const givenByFlag = hiddenBy(given, given, withFlag);
  for (const [key, values] of byFlag) if (values.length !== givenByFlag.get(key)?.length) byFlag.delete(key);
  const restored = given.map((arg, index) => {
    const alike = arg === REDACTED ? undefined : byText.get(arg);
    if (alike?.length === 1) return alike[0] ?? arg;
    const nextOfFlag = byFlag.get(withFlag(given, index))?.shift();
    return nextOfFlag ?? arg;
  });
  const shownAfter = redactServer({ args: restored }).args ?? [];
  return given.map((arg, index) => (shownAfter[index] === arg ? textAt(restored, index) : arg));
}

/** Applies `patch` to `current`. A value that is still redacted, as a listing showed it, keeps its stored value. */
export function patched(
  current: McpServerConfig,
  patch: McpServerConfig,
  { hasSecrets }: ConfigLocation,
): McpServerConfig {
  const shown = redactServer(current);
  const restored = mapValues(patch as ConfigData, (value, field) => {
    if (isDeepStrictEqual(value, valueAt(shown, [field]))) return valueAt(current, [field]);
    if (field === "args" && Array.isArray(value) && value.every((arg) => typeof arg === "string")) {
      // An empty `args` in the patch must not add the field to an entry that has none.
      if (!current.args) return value.length > 0 ? value : undefined;
      return restoreArguments(value, shown.args ?? [], current.args);
    }
    if (!["env", "headers", "oauth"].includes(field) || !value) return value;
    return mapValues(value as ConfigData, (item, key) =>
      item === REDACTED || (hasSecrets && item === "") ? (valueAt(current, [field, key]) ?? item) : item,
    );
  });
  const wasLocal = transportOf(current) === "stdio";
  const transport =
    patch.transport ??
    (wasLocal
      ? patch.url && !patch.command
        ? "http"
        : "stdio"
      : patch.command && !patch.url
        ? "stdio"
        : transportOf(current));
  const otherKind: readonly string[] = transport === "stdio" ? REMOTE_FIELDS : STDIO_FIELDS;
  return {
    ...Object.fromEntries(Object.entries(current).filter(([field]) => !otherKind.includes(field))),
    ...restored,
    transport,
  };
}
