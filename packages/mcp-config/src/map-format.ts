import { isDeepStrictEqual } from "node:util";
import { isRecord, type McpServerConfig, transportOf } from "@saddlery/contracts";
import { compact, mapValues, objectAt, valueAt } from "./data.js";
import type { ConfigData, ConfigFormat, FormatContext, ServerSwitch } from "./format.js";

/** A format whose servers are a map of names to entries, as most are. */
export interface MapFormat extends Pick<ConfigFormat, "name" | "locate"> {
  /** Where the map is. */
  keys(data: ConfigData): string[];
  decode(entry: ConfigData, context: FormatContext): McpServerConfig;
  /** `keys` is where the entry will stand. A field of `config` that `decode` does not give back is reported as lost. */
  encode(config: McpServerConfig, context: FormatContext, keys: string[]): ConfigData;
  /** Keys that `encode` never writes, but that mean nothing once the transport changes, or that an edit supersedes. */
  staleKeys?: { onTransportChange?: string[]; onAnyChange?: string[] };
  /** `keys` is where the entry stands. */
  switches?(name: string, keys: string[], context: FormatContext): ServerSwitch[];
}

const SWITCH_KEYS = ["enabled", "disabled"];
/** These say nothing that is lost without them. */
const IMPLIED_KEYS = [...SWITCH_KEYS, "type", "transport", "args", "env", "headers"];

/** Applies to `entry` only what differs between `before` and `after`, so that the rest keeps its spelling. */
function merge(entry: unknown, before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return entry ?? after;
  if (!isRecord(entry) || !isRecord(after)) return after;
  const keys = [...new Set([...Object.keys(entry), ...Object.keys(after)])];
  const merged = keys.map((key) => [
    key,
    merge(valueAt(entry, [key]), valueAt(before, [key]), valueAt(after, [key])),
  ]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

function lostFields(wanted: object, kept: object, prefix = ""): string[] {
  return Object.entries(wanted).flatMap(([key, value]) => {
    const found = valueAt(kept, [key]);
    if (key === "oauth" && isRecord(value)) return lostFields(value, isRecord(found) ? found : {}, "oauth.");
    return found === undefined && value !== false && JSON.stringify(value) !== "[]" ? prefix + key : [];
  });
}

/** Makes a `ConfigFormat` out of the translation of one entry. An edit keeps the fields that it does not know. */
export function mapFormat(format: MapFormat): ConfigFormat {
  const { name: client, locate, staleKeys = {}, switches } = format;
  const keysOf = (data: ConfigData, { location }: FormatContext): string[] =>
    location.keys ?? format.keys(data);
  const quiet = (context: FormatContext): FormatContext => ({ ...context, lose: () => {} });
  const decode = (entry: unknown, context: FormatContext): McpServerConfig => {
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

  return {
    name: client,
    locate,
    ...(switches && {
      switches: (name, data, context) => switches(name, [...keysOf(data, context), name], context),
    }),
    read(data, context) {
      const keys = keysOf(data, context);
      const entries = valueAt(data, keys) ?? {};
      if (!isRecord(entries)) throw new Error(`"${keys.at(-1)}" must be an object`);
      const found = mapValues(entries, (entry, name) => ({
        name,
        stored: isRecord(entry)
          ? Object.fromEntries(Object.entries(entry).filter(([key]) => !SWITCH_KEYS.includes(key)))
          : entry,
        decode: (lose: FormatContext["lose"]) => decode(entry, { ...context, lose }),
        get unknownKeys() {
          const known = [
            ...Object.keys(understood(entry, context, keys)),
            ...IMPLIED_KEYS,
            ...(staleKeys.onAnyChange ?? []),
          ];
          return Object.keys(isRecord(entry) ? entry : {}).filter((key) => !known.includes(key));
        },
      }));
      return Object.values(found);
    },
    write(data, name, config, context) {
      const keys = keysOf(data, context);
      const entries = objectAt(data, keys);
      if (!config) return void delete entries[name];
      const after = JSON.parse(JSON.stringify(compact(format.encode(config, context, keys))));
      const stored = decode(after, quiet(context));
      for (const field of lostFields({ ...config, transport: false }, stored))
        context.lose(`"${field}" is not supported`);
      if (transportOf(stored) !== transportOf(config))
        context.lose(`it has no way to name the transport ${transportOf(config)}, and finds one itself`);

      const entry = valueAt(entries, [name]);
      const before = JSON.parse(JSON.stringify(understood(entry, context, keys)));
      if (!isRecord(entry)) entries[name] = after;
      else if (!isDeepStrictEqual(before, after)) {
        const isMoving = "command" in before !== "command" in after || Object.keys(before).length === 0;
        const stale = [
          ...(staleKeys.onAnyChange ?? []),
          ...(isMoving
            ? [
                "type",
                "transport",
                "command",
                "args",
                "env",
                "cwd",
                "url",
                "headers",
                ...(staleKeys.onTransportChange ?? []),
              ]
            : []),
        ];
        entries[name] = merge(
          Object.fromEntries(Object.entries(entry).filter(([key]) => !stale.includes(key))),
          before,
          after,
        );
      }
    },
  };
}
