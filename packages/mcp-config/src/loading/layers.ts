// Some clients merge the entries of one name in all their files, key by key. Each such entry is a layer.
import { isRecord, type McpServerConfig, serverConfigFault } from "@saddlery/contracts";
import { isEmpty, isSameData, valueAt, without } from "../data.js";
import type { ConfigData } from "../format.js";
import { kindOf } from "../formats/decode-entry.js";
import type { Dialect } from "../formats/dialect.js";
import type { ProfileFormat } from "../formats/from-profile.js";
import { SWITCH_KEYS } from "../map-format.js";
import { isStated, saysOff } from "../switches/flags.js";
import type { Reader } from "./reading.js";
import type { Source } from "./sources.js";

/** One file's entry for a server. */
export interface Layer {
  source: Source;
  /** The path of keys to the entry in its file. */
  keys: string[];
  dialect: Dialect;
  entry: ConfigData;
  /** The fields that this layer contributes to the merged entry. */
  fields: ConfigData;
  /** Undefined if it has neither a command nor a URL. */
  kind: ReturnType<typeof kindOf>;
  /** Whether the entry enables or disables the server. Undefined if it does neither. */
  isOn: boolean | undefined;
  /** A muted layer can turn the server off, but cannot turn it on or contribute fields. */
  isMuted: boolean;
}

/** The result of merging the layers of one name. */
export interface Merged {
  /** The layer that the merged server is attributed to. It is a project's layer if a project influences what runs. */
  owner: Layer;
  /** The layers that give it fields, highest precedence first. */
  givers: Layer[];
  entry: ConfigData;
  /** Whether a project enables a server that the user disabled. */
  overrulesUser: boolean;
}

export const mergesByField = ({ profile }: ProfileFormat): boolean =>
  profile?.merge !== undefined && profile.merge !== "replace";

const isUsers = ({ source }: Layer): boolean => source.scope === "user";

function saysOn(entry: ConfigData, { flag }: Dialect): boolean | undefined {
  if (saysOff("enabled", entry.enabled) || saysOff("disabled", entry.disabled)) return false;
  return flag !== undefined && isStated(entry[flag]) ? true : undefined;
}

/** The layers of a name in one file's data. */
export function layersIn(name: string, source: Source, data: ConfigData, isMuted = false): Layer[] {
  const { format, location } = source;
  return (format.mapsIn?.(data, location) ?? []).flatMap(({ keys, dialect }, index) => {
    const entry = valueAt(data, [...keys, name]);
    if (!isRecord(entry)) return [];
    const kind = kindOf(entry, dialect);
    const givesFields = kind !== undefined || format.profile?.merge === "fields";
    return {
      source,
      keys: [...keys, name],
      dialect,
      entry,
      fields: givesFields ? without(entry, SWITCH_KEYS) : {},
      kind,
      isOn: saysOn(entry, dialect),
      isMuted: isMuted || index > 0,
    };
  });
}

/** The layers of a name in one client's sources, and the paths of the files that cannot be read. */
export async function readLayers(
  name: string,
  sources: readonly Source[],
  read: Reader,
  isMuted: (source: Source) => boolean = () => false,
): Promise<{ layers: Layer[]; unreadable: string[] }> {
  const layers: Layer[] = [];
  const unreadable: string[] = [];
  for (const source of sources) {
    const { path } = source.location;
    const data = await read(path).catch(() => undefined);
    if (data) layers.push(...layersIn(name, source, data, isMuted(source)));
    else unreadable.push(path);
  }
  return { layers, unreadable };
}

/** Finds the layer that decides whether the server is enabled. */
export const decidingLayer = (layers: readonly Layer[]): Layer | undefined =>
  layers.find(({ isOn, isMuted }) => isOn === false || (isOn && !isMuted));

function overlay(upper: unknown, lower: unknown): unknown {
  if (!isRecord(upper) || !isRecord(lower)) return upper ?? lower;
  const keys = [...new Set([...Object.keys(lower), ...Object.keys(upper)])];
  return Object.fromEntries(keys.map((key) => [key, overlay(valueAt(upper, [key]), valueAt(lower, [key]))]));
}

export const fieldsOf = (layers: readonly Layer[]): ConfigData =>
  layers.reduce<ConfigData>((entry, { fields }) => overlay(entry, fields) as ConfigData, {});

/** Whether `changed` runs just as `base` does, and offers no more tools. */
function onlyNarrows(base: McpServerConfig, changed: McpServerConfig): boolean {
  if (serverConfigFault(base) || serverConfigFault(changed)) return false;
  const rest = (config: McpServerConfig): ConfigData =>
    without({ ...config }, ["timeoutMs", "startupTimeoutMs", "includeTools", "excludeTools"]);
  const isWithin = (part: string[] | undefined, whole: string[] | undefined): boolean => {
    const names = new Set(whole);
    return (part ?? []).every((name) => names.has(name));
  };
  const includesNoMore =
    !base.includeTools || (changed.includeTools && isWithin(changed.includeTools, base.includeTools));
  return (
    isSameData(rest(base), rest(changed)) &&
    Boolean(includesNoMore) &&
    isWithin(base.excludeTools, changed.excludeTools)
  );
}

/**
 * The layers that take part in the merge. It stops at another kind of server, and skips a project's layer that lies
 * below the user's own.
 */
function activeLayers(layers: readonly Layer[]): Layer[] {
  const active: Layer[] = [];
  let first: Layer | undefined;
  for (const layer of layers) {
    if (layer.isMuted || (first && isUsers(first) && !isUsers(layer))) continue;
    if (first && layer.kind && layer.kind !== first.kind) break;
    if (layer.kind) first ??= layer;
    active.push(layer);
  }
  return active;
}

/** Undefined if all layers are muted. */
export function mergeLayers(
  layers: readonly Layer[],
  decode: (entry: ConfigData, dialect: Dialect) => McpServerConfig,
): Merged | undefined {
  const active = activeLayers(layers);
  const [top] = active;
  if (!top) return undefined;
  const givers = active.filter(({ fields }) => !isEmpty(fields));
  const entry = fieldsOf(givers);
  const deciding = decidingLayer(layers);
  const overrulesUser =
    deciding?.isOn === true && !isUsers(deciding) && decidingLayer(layers.filter(isUsers))?.isOn === false;
  const users = givers.filter(isUsers);
  const projects = givers.filter((layer) => !isUsers(layer));
  const isHarmless =
    projects.length === 0 ||
    (projects.every(({ kind }) => !kind) &&
      onlyNarrows(decode(fieldsOf(users), top.dialect), decode(entry, top.dialect)));
  const owner = isHarmless && !overrulesUser ? users[0] : (projects[0] ?? deciding);
  return { owner: owner ?? top, givers, entry, overrulesUser };
}

/** Says why the client would refuse to merge an entry with one of `others`, if it would. */
export function clashWith(layer: Layer | undefined, others: readonly Layer[]): string | undefined {
  if (!layer?.kind || layer.source.format.profile?.merge !== "fields") return undefined;
  const other = others.find(({ kind }) => kind && kind !== layer.kind);
  if (!other) return undefined;
  const { format, location } = other.source;
  return `${format.title} merges it with the server of that name in ${location.path}, and refuses a config with both a command and a URL`;
}
