import { isDeepStrictEqual } from "node:util";
import { type McpServerConfig, transportOf } from "@saddlery/contracts";
import { REDACTED, redactServer } from "@saddlery/contracts/redact";
import { alignLists } from "./align.js";
import { mapValues, valueAt } from "./data.js";
import type { ConfigData, ConfigLocation } from "./format.js";
import { REMOTE_FIELDS, STDIO_FIELDS } from "./save.js";

/**
 * Gives each argument that comes back hidden its real value. One that cannot be told from another hidden
 * argument that is gone stays hidden, so that the edit is refused and no secret takes another's place.
 */
function restoreArguments(given: string[], shown: string[], real: string[]): string[] {
  const hiddenIn = (args: string[]): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const arg of args) if (arg.includes(REDACTED)) counts.set(arg, (counts.get(arg) ?? 0) + 1);
    return counts;
  };
  const [shownCounts, givenCounts] = [hiddenIn(shown), hiddenIn(given)];
  const restored = [...given];
  for (const { from, to } of alignLists(shown, given)) {
    const arg = given[to ?? -1];
    if (to === undefined || arg === undefined || !shownCounts.has(arg)) continue;
    if (shownCounts.get(arg) === 1) restored[to] = real[shown.indexOf(arg)] ?? arg;
    else if (from !== undefined && shown[from] === arg) {
      // Look-alikes are told apart by the flag before them, or by all of them being still there.
      const isSure = shown[from - 1] === given[to - 1] || shownCounts.get(arg) === givenCounts.get(arg);
      if (isSure) restored[to] = real[from] ?? arg;
    }
  }
  return restored;
}

/** `current` with the fields of `patch`, in which what a listing showed as hidden keeps its stored value. */
export function patched(
  current: McpServerConfig,
  patch: McpServerConfig,
  { hasSecrets }: ConfigLocation,
): McpServerConfig {
  const shown = redactServer(current);
  const restored = mapValues(patch as ConfigData, (value, field) => {
    if (isDeepStrictEqual(value, valueAt(shown, [field]))) return valueAt(current, [field]);
    if (field === "args" && Array.isArray(value) && value.every((arg) => typeof arg === "string")) {
      // No arguments, given to an entry that has none, is no change.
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
