// For clients that merge same-named entries across files: what an edit needs to know about the other entries.
import { type Diagnostic, type McpServerConfig, SaddleryError, transportOf } from "@saddlery/contracts";
import { serverSecrets } from "@saddlery/contracts/redact";
import { filesOf } from "@saddlery/workspace";
import { compact, isEmpty, isSameData, mapValues, recordOf, valueAt } from "../data.js";
import type { ConfigData, FormatContext } from "../format.js";
import { formatOf } from "../formats/index.js";
import { quietDecoder } from "../loading/forms.js";
import {
  clashWith,
  fieldsOf,
  type Layer,
  layersIn,
  type Merged,
  mergeLayers,
  mergesByField,
  readLayers,
} from "../loading/layers.js";
import type { Reader } from "../loading/reading.js";
import { isLoaded, type Source, sourcesOf } from "../loading/sources.js";
import type { PlacedServer } from "../switches/leftover-switches.js";
import type { ConfigTarget } from "../types.js";
import type { EditContext } from "./context.js";
import { patched } from "./patch.js";

/**
 * An entry (`own`), and the same-named entries of higher (`above`) and lower (`below`) precedence. For a client that
 * does not merge entries, there are no others.
 */
export interface Stack {
  above: Layer[];
  /** Undefined if the file has no such entry, or its format has no profile. */
  own: Layer | undefined;
  below: Layer[];
}

/**
 * Builds the stack for an entry. The entry itself comes from `data`, which an edit may have changed, and the others are
 * read from their files.
 */
export async function stackAround(
  { client, workspace }: ConfigTarget,
  { name, data, context: { location } }: PlacedServer,
  read: Reader,
): Promise<Stack> {
  const format = formatOf(client);
  const all = mergesByField(format) ? sourcesOf(filesOf(workspace), [format], () => {}) : [];
  const index = all.findIndex((other) => other.location.path === location.path);
  const source: Source = all[index] ?? { format, location, identity: location.path, scope: location.scope };
  const layersOf = async (sources: Source[]): Promise<Layer[]> =>
    index < 0 ? [] : (await readLayers(name, sources, read, (other) => !isLoaded(other, true))).layers;
  const [own, ...beside] = layersIn(name, source, data);
  return {
    above: await layersOf(all.slice(0, index)),
    own,
    below: [...beside, ...(await layersOf(all.slice(index + 1)))],
  };
}

/** Merges the entry with those below it. Undefined if there is no entry, or its client does not merge. */
export function mergedDown({ own, below }: Stack, context: FormatContext): Merged | undefined {
  const merges = own !== undefined && mergesByField(own.source.format);
  return merges ? mergeLayers([own, ...below], quietDecoder(context)) : undefined;
}

/**
 * The part of `wanted` that must be written in the entry itself: the fields that it already had, and those that
 * differ from the merged entry.
 */
function ownPart(wanted: ConfigData, whole: unknown, own: unknown, isTop = true): ConfigData {
  return compact(
    mapValues(wanted, (value, key) => {
      const [before, stated] = [valueAt(whole, [key]), valueAt(own, [key])];
      if (isTop && ["env", "headers", "oauth"].includes(key))
        return ownPart(recordOf(value), before, stated, false);
      return isSameData(value, before) ? stated : value;
    }),
  );
}

/**
 * Applies a patch to an entry that inherits fields from the entries below it. Returns the config to store, which
 * repeats none of the inherited fields, or undefined if the entry inherits nothing.
 */
export function patchedLayer(
  stack: Stack,
  patch: McpServerConfig,
  context: FormatContext,
): McpServerConfig | undefined {
  const { own } = stack;
  const givers = mergedDown(stack, context)?.givers.filter((layer) => layer !== own) ?? [];
  const [giver] = givers;
  if (!own || !giver) return undefined;
  const refusal = (why: string): SaddleryError =>
    new SaddleryError("config-unsupported", `${why} Update the server in ${giver.source.location.path}.`);
  if (!own.kind && own.source.format.profile?.merge !== "fields")
    throw refusal(`The entry in ${context.location.path} can only switch this server.`);
  const decode = (layers: Layer[]): McpServerConfig => quietDecoder(context)(fieldsOf(layers), own.dialect);
  const [stated, whole] = [decode([own]), decode([own, ...givers])];
  const wanted = patched(whole, patch, context.location);
  if ((transportOf(wanted) === "stdio") !== (transportOf(whole) === "stdio"))
    if (own.source.format.profile?.merge === "fields")
      throw refusal("A command and a URL cannot be merged into one server.");
  const config: McpServerConfig = {
    ...ownPart({ ...wanted }, whole, stated),
    transport: own.kind ? wanted.transport : undefined,
  };
  const hidden = serverSecrets(decode(givers.filter(({ source }) => source.scope === "user")));
  const given = JSON.stringify([stated, patch]);
  const isLeaked = serverSecrets(config).some(
    (secret) => hidden.includes(secret) && !given.includes(JSON.stringify(secret).slice(1, -1)),
  );
  if (isLeaked && context.location.scope === "project")
    throw refusal("This would write a secret of your own config into the project's file.");
  return compact(config);
}

/**
 * Checks that merging would not give a server both a command and a URL, which makes the client refuse its whole config.
 * A clash with an entry below throws. A clash with one above only warns, so that no project can block the user's edit.
 */
export function checkKind({ above, own, below }: Stack, { warn }: EditContext): void {
  const [under, over] = [clashWith(own, below), clashWith(own, above)];
  if (under) throw new SaddleryError("config-unsupported", `${under}. Rename one of them.`);
  if (over) warn?.(over);
}

/** Warns of each partial entry that would have no server left to adjust once `own` is removed. */
export function orphanWarnings(name: string, { above, own, below }: Stack): Diagnostic[] {
  const others = [...above, ...below];
  if (!own?.kind || others.some(({ kind }) => kind)) return [];
  return others
    .filter(({ entry }) => !isEmpty(entry))
    .map(({ source: { location, format } }) => ({
      code: "config-partial",
      severity: "warning",
      path: location.path,
      message: `${location.path} still adjusts "${name}", which ${format.title} may refuse. Remove it there too.`,
    }));
}
