import { existsSync } from "node:fs";
import { SaddleryError } from "@saddlery/contracts";
import { requireLocalDisk } from "@saddlery/workspace";
import { isEmpty } from "../data.js";
import type { ConfigData, ConfigLocation, FormatContext, FoundServer } from "../format.js";
import { formatOf } from "../formats/index.js";
import type { ProfileLocation } from "../formats/locations.js";
import { layersIn, mergesByField } from "../loading/layers.js";
import { contextFor, createReader, type Reader, serverNamed } from "../loading/reading.js";
import type { ConfigTarget, EditOptions } from "../types.js";

function locationsOf({ client, scope, workspace }: ConfigTarget): ConfigLocation[] {
  requireLocalDisk(workspace, "Editing a config");
  const locations: ProfileLocation[] = formatOf(client).locate(workspace);
  return locations.filter((location) => location.scope === scope && location.onlyIf !== "never");
}

/** The file that a new server goes to. */
export function locationForNew(target: ConfigTarget): ConfigLocation {
  const candidates = locationsOf(target).filter(({ takesNew }) => takesNew);
  const location = candidates.find(({ path }) => existsSync(path)) ?? candidates.at(-1);
  if (!location)
    throw new SaddleryError(
      "scope-unsupported",
      `${formatOf(target.client).name} has no ${target.scope} file that can be added to. Try the other scope.`,
    );
  return location;
}

export function notFound({ client, scope }: ConfigTarget, name: string): SaddleryError {
  return new SaddleryError(
    "server-not-found",
    `There is no server "${name}" in the ${scope} config of ${formatOf(client).name}.`,
  );
}

export function readerFor({ client, workspace }: ConfigTarget, maxBytes: number | undefined): Reader {
  return createReader([formatOf(client)], workspace, maxBytes);
}

/** A server, and the file that holds it. */
interface FoundInFile {
  server: FoundServer;
  data: ConfigData;
  context: FormatContext;
}

/**
 * Finds the highest-precedence entry of this name in the target's scope, or throws. An entry that only enables or
 * disables the server is returned only if there is no other.
 */
export async function findServer(
  target: ConfigTarget,
  name: string,
  { maxBytes }: EditOptions,
  read: Reader = readerFor(target, maxBytes),
): Promise<FoundInFile> {
  const format = formatOf(target.client);
  let switchOnly: FoundInFile | undefined;
  for (const location of locationsOf(target)) {
    const data = await read(location.path);
    const context = await contextFor(location, target.workspace, target.secretStore);
    const server = serverNamed(name, format, data, context);
    if (!server) continue;
    const source = { format, location, identity: location.path, scope: location.scope };
    const [layer] = mergesByField(format) ? layersIn(name, source, data) : [];
    if (!layer || !isEmpty(layer.fields)) return { server, data, context };
    switchOnly ??= { server, data, context };
  }
  if (switchOnly) return switchOnly;
  throw notFound(target, name);
}
