import { isRecord, type McpServerConfig, transportOf } from "@saddlery/contracts";
import { compact, isSameData, objectAt, valueAt, without } from "./data.js";
import type { EditContext } from "./editing/context.js";
import type { ConfigData, ConfigFormat, FormatContext, ServerSwitch } from "./format.js";
import { withoutHints } from "./hints.js";
import { merge } from "./loading/merge.js";
import { createSpellings } from "./variables/spellings.js";

/** A format whose servers are a map of names to entries, as most are. */
export interface MapFormat extends Pick<ConfigFormat, "name" | "locate"> {
  /** Returns the path of keys to the map of servers. */
  keys(data: ConfigData): string[];
  decode(entry: ConfigData, context: FormatContext): McpServerConfig;
  /**
   * Converts a config to an entry in the map at `keys`. A field of `config` that `decode` does not restore is reported
   * as lost.
   */
  encode(config: McpServerConfig, context: FormatContext, keys: string[]): ConfigData;
  /** Keys that an edit removes from the existing entry. If `encode` writes one of them, it is added again. */
  staleKeys?: {
    /** Keys to remove when the server changes between a command and a URL. */
    onTransportChange?: string[];
    /** Keys to remove on any edit, which supersedes them. */
    onAnyChange?: string[];
    /** Alternative spellings of a field. They are removed only if they contradict an edit. */
    onConflict?: string[];
  };
  /** Lists the switches that can turn the server off. `keys` is the path to its entry. */
  switches?(name: string, keys: string[], context: FormatContext): ServerSwitch[];
}

export const SWITCH_KEYS: string[] = ["enabled", "disabled"];
/** Keys that are never reported as unknown, since dropping them loses no information. */
const IMPLIED_KEYS = [...SWITCH_KEYS, "type", "transport", "args", "env", "headers"];

const TRANSPORT_KEYS = ["type", "transport"];
const KIND_KEYS = [...TRANSPORT_KEYS, "command", "args", "env", "cwd", "url", "headers"];

const asJson = (entry: ConfigData): ConfigData => JSON.parse(JSON.stringify(entry));

function lostFields(wanted: object, kept: object, prefix = ""): string[] {
  return Object.entries(wanted).flatMap(([key, value]) => {
    const found = valueAt(kept, [key]);
    if (key === "oauth" && isRecord(value)) return lostFields(value, isRecord(found) ? found : {}, "oauth.");
    return found === undefined && value !== false && JSON.stringify(value) !== "[]" ? prefix + key : [];
  });
}

/**
 * Builds a `ConfigFormat` from functions that decode and encode one entry. Edits preserve the fields that those
 * functions do not know.
 */
export function mapFormat(format: MapFormat): ConfigFormat {
  const { name: client, locate, staleKeys = {}, switches } = format;
  const keysOf = (data: ConfigData, { location }: FormatContext): string[] =>
    location.keys ?? format.keys(data);
  const quiet = (context: EditContext): EditContext => ({ ...context, lose: () => {}, warn: undefined });
  const decode = (entry: unknown, context: EditContext): McpServerConfig => {
    if (!isRecord(entry)) throw new Error("its entry must be an object");
    return compact(format.decode(entry, context));
  };
  /** The entry as we would have written it. Empty if we cannot read it. */
  const understood = (entry: unknown, context: FormatContext, keys: string[]): ConfigData => {
    try {
      return compact(format.encode(decode(entry, quiet(context)), quiet(context), keys));
    } catch {
      return {};
    }
  };

  /**
   * The entry with the least change that makes it say `config`. Of three candidates, each of which drops more
   * of the old keys, it is the first that fits. For Gemini's `{ httpUrl: "a", trust: true }`:
   *
   * - New headers are merged in, and the rest stays: `{ httpUrl: "a", trust: true, headers }`.
   * - A new URL would lose to `httpUrl`, so other spellings go: `{ trust: true, url: "b", type: "http" }`.
   * - A command makes it another kind of server, so the old kind's keys go: `{ trust: true, command: "b" }`.
   */
  function edited(
    entry: ConfigData,
    config: McpServerConfig,
    context: EditContext,
    keys: string[],
  ): ConfigData {
    const own = { ...context, spellings: createSpellings() };
    const before = asJson(understood(entry, own, keys));
    const after = asJson(compact(format.encode(config, context.spellings ? context : own, keys)));
    const mergedWithout = (stale: string[]): ConfigData =>
      merge(without(entry, stale), without(before, stale), after) as ConfigData;

    const { onAnyChange = [], onConflict = [], onTransportChange = [] } = staleKeys;
    const isMoving = "command" in before !== "command" in after || Object.keys(before).length === 0;
    if (isMoving) return mergedWithout([...KIND_KEYS, ...onAnyChange, ...onConflict, ...onTransportChange]);

    const plain = { ...quiet(context), spellings: undefined };
    const ideal = withoutHints(decode(after, plain));
    const saysConfig = (candidate: ConfigData): boolean => {
      const said = withoutHints(decode(candidate, plain));
      return Object.keys({ ...said, ...ideal }).every((field) =>
        [withoutHints(config), ideal].some((wanted) =>
          isSameData(valueAt(said, [field]), valueAt(wanted, [field])),
        ),
      );
    };
    const least = isSameData(before, after) ? entry : mergedWithout(onAnyChange);
    return saysConfig(least) ? least : mergedWithout([...TRANSPORT_KEYS, ...onAnyChange, ...onConflict]);
  }

  return {
    name: client,
    locate,
    ...(switches && {
      switches: (name, data, context) => switches(name, [...keysOf(data, context), name], context),
    }),
    read(data, context: EditContext) {
      const keys = keysOf(data, context);
      const entries = valueAt(data, keys) ?? {};
      if (!isRecord(entries)) throw new Error(`"${keys.at(-1)}" must be an object`);
      const names = Object.keys(entries);
      return (context.select?.(names) ?? names).map((name) => {
        const entry = entries[name];
        return {
          name,
          stored: isRecord(entry) ? without(entry, SWITCH_KEYS) : entry,
          decode: (lose) => decode(entry, { ...context, lose }),
          get unknownKeys() {
            const known = [
              ...Object.keys(understood(entry, context, keys)),
              ...IMPLIED_KEYS,
              ...(staleKeys.onAnyChange ?? []),
              ...(staleKeys.onConflict ?? []),
            ];
            return Object.keys(isRecord(entry) ? entry : {}).filter((key) => !known.includes(key));
          },
        };
      });
    },
    write(data, name, config, context: EditContext) {
      const keys = keysOf(data, context);
      context.scaffolding?.addMissing(data, keys);
      const entries = objectAt(data, keys);
      if (!config) {
        delete entries[name];
        return;
      }
      const old = valueAt(entries, [name]);
      const entry = isRecord(old)
        ? edited(old, config, context, keys)
        : asJson(compact(format.encode(config, context, keys)));
      const stored = decode(entry, { ...quiet(context), spellings: undefined });
      for (const field of lostFields({ ...withoutHints(config), transport: false }, stored))
        context.lose(`"${field}" is not supported`);
      if (transportOf(stored) !== transportOf(config))
        context.lose(`it has no way to name the transport ${transportOf(config)}, and finds one itself`);
      entries[name] = entry;
    },
  };
}
