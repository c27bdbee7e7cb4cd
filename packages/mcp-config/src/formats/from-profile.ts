// Makes a `ConfigFormat` out of what a client's profile says.
import type { ClientProfile, McpFieldName, McpProfile } from "@saddlery/clients";
import { isRecord } from "@saddlery/contracts";
import { recordOf, valueAt } from "../data.js";
import type { ConfigData, ConfigFormat, ConfigLocation } from "../format.js";
import { looksLikeServer } from "../loading/misplaced.js";
import { type MapFormat, mapFormat } from "../map-format.js";
import { decodeEntry, unwrapped } from "./decode-entry.js";
import { type Dialect, resolveDialect, topKeys } from "./dialect.js";
import { encodeEntry } from "./encode-entry.js";
import { locate } from "./locations.js";
import { switchesFor } from "./profile-switches.js";
import { storeFormat } from "./stores.js";

/** Where one file keeps its map of servers, and how the entries there are written. */
export interface ServerMap {
  keys: string[];
  dialect: Dialect;
}

/** A format that has a profile behind it. Loading and editing can do more with one. */
export interface ProfileFormat extends ConfigFormat {
  title?: string;
  profile?: McpProfile;
  /** Lists a file's maps of servers. The first is the one that we read and edit. The client also reads the others. */
  mapsIn?(data: ConfigData, location: ConfigLocation): [ServerMap, ...ServerMap[]];
}

const isOfOneKind = (name: McpFieldName): boolean =>
  /^(command|args|env|envFile|cwd|url|headers|oauth\..*)$/.test(name);

function staleKeysOf(dialect: Dialect): MapFormat["staleKeys"] {
  const { fields, references = {}, transportKeys = [], requiresType, typeKey } = dialect;
  const alternatives = [...fields.values()].filter((keys) => keys.length > 1).flat();
  return {
    onAnyChange: requiresType ? [typeKey] : [],
    onConflict: alternatives.flatMap(({ key, readOnly, transport }) => (readOnly || transport ? key : [])),
    onTransportChange: [
      ...topKeys(dialect, isOfOneKind),
      ...Object.values<string>(references),
      ...transportKeys,
      typeKey,
    ],
  };
}

/** Unwraps an entry, runs `edit` on it, and then moves the keys that belong in the wrapper back into it. */
function keepingWrapper(entries: ConfigData, name: string, dialect: Dialect, edit: () => void): void {
  const { wrapper, typeKey } = dialect;
  const old = recordOf(valueAt(entries, [name]));
  if (wrapper === undefined || !isRecord(old[wrapper])) {
    edit();
    return;
  }
  const inside = [typeKey, ...topKeys(dialect, isOfOneKind), ...Object.keys(old[wrapper])];
  entries[name] = unwrapped(old, dialect);
  edit();
  const edited = entries[name];
  if (!isRecord(edited)) return;
  const part = (isInside: boolean): ConfigData =>
    Object.fromEntries(Object.entries(edited).filter(([key]) => inside.includes(key) === isInside));
  entries[name] = { [wrapper]: part(true), ...part(false) };
}

function entriesFormat(name: string, profile: McpProfile): ProfileFormat {
  const { key = "mcpServers", nested, keyIsOptional, switches = [] } = profile;
  const usual: ServerMap = { keys: [key].flat(), dialect: resolveDialect(profile.dialect) };
  const inner: ServerMap | undefined = nested && {
    keys: [...usual.keys, nested.key],
    dialect: resolveDialect(profile.dialect, nested.dialect),
  };

  function mapsIn(data: ConfigData, { keys }: ConfigLocation): [ServerMap, ...ServerMap[]] {
    if (keys) return [{ ...usual, keys }];
    const below = inner && valueAt(data, inner.keys);
    // If the value has a `type`, it is a server that happens to have the nested key's name, and not the nested map.
    if (inner && isRecord(below) && typeof below.type !== "string") return [inner, usual];
    const isBare =
      keyIsOptional && valueAt(data, usual.keys) === undefined && Object.values(data).some(looksLikeServer);
    return [isBare ? { ...usual, keys: [] } : usual];
  }

  const formatFor = ({ keys, dialect }: ServerMap): ConfigFormat =>
    mapFormat({
      name,
      locate: () => [],
      keys: () => keys,
      staleKeys: staleKeysOf(dialect),
      decode: (entry, context) => decodeEntry(entry, dialect, context),
      encode: (config, context) => encodeEntry(config, dialect, context),
    });

  const format: ProfileFormat = {
    name,
    mapsIn,
    locate: (workspace) => locate(profile, workspace),
    read: (data, context) => formatFor(mapsIn(data, context.location)[0]).read(data, context),
    write(data, server, config, context) {
      const [map] = mapsIn(data, context.location);
      const edit = (): void => formatFor(map).write(data, server, config, context);
      const entries = recordOf(valueAt(data, map.keys));
      const { typeKey, types, bareUrl } = map.dialect;
      const leavesSse = valueAt(entries, [server, typeKey]) === "sse" && config?.transport === "http";
      keepingWrapper(entries, server, map.dialect, edit);
      // When switching from SSE to HTTP, write the type explicitly. An entry without one would fall back to SSE.
      if (leavesSse && !types.http && !bareUrl) recordOf(entries[server])[typeKey] = "http";
    },
  };
  if (!usual.dialect.flag && switches.length === 0) return format;
  format.switches = (server, data, context) => {
    const [{ keys, dialect }] = mapsIn(data, context.location);
    const { flag } = dialect;
    const own = flag ? [{ path: context.location.path, keys: [...keys, server, flag], kind: flag }] : [];
    return [...own, ...switchesFor(switches, server, context)];
  };
  return format;
}

export function profileFormat({ name, title = name }: ClientProfile, profile: McpProfile): ProfileFormat {
  const { store, switches } = profile;
  if (!store) return { ...entriesFormat(name, profile), title, profile };
  return {
    name,
    title,
    profile,
    ...storeFormat(store),
    locate: (workspace) => locate(profile, workspace),
    ...(switches && { switches: (server, _data, context) => switchesFor(switches, server, context) }),
  };
}
