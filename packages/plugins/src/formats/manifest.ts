// A client's manifest together with the plugin's marketplace entry, and the places that they name.
import { join } from "node:path";
import type { PluginFormatProfile } from "@saddlery/clients";
import { isRecord } from "@saddlery/contracts";
import { type Data, failure, listOf } from "../reading/data-file.js";
import type { PluginFolder } from "../types.js";

export type PartKind = keyof PluginFormatProfile["parts"];

/** What describes one plugin. */
export interface Manifest {
  folder: PluginFolder;
  profile: PluginFormatProfile;
  /** Its file, or the plugin's folder if it has none. */
  path: string;
  fields: Data;
}

/**
 * Merges a plugin's own manifest with its marketplace entry. The entry's parts are added to the manifest's, or replace
 * them if the entry has `strict: false`.
 */
export function manifestOf(
  folder: PluginFolder,
  profile: PluginFormatProfile,
  own: Data | undefined,
): Manifest {
  const { entry = {}, root, report } = folder;
  const path = own ? join(root, profile.manifest) : root;
  const fields: Data = { ...entry, ...own };
  fields.defaultEnabled = entry.defaultEnabled ?? own?.defaultEnabled;
  for (const { key } of Object.values(profile.parts)) {
    if (key === undefined) continue;
    const isOverruled = entry.strict === false && own?.[key] !== undefined;
    if (isOverruled) {
      const message = `"${key}" is ignored: the marketplace entry has "strict": false, so it alone defines the plugin.`;
      report({ code: "plugin-field-ignored", severity: "warning", path, message });
    }
    const values = [isOverruled ? undefined : own?.[key], entry[key]].filter((value) => value !== undefined);
    fields[key] = values.length > 0 ? values.flatMap(listOf) : undefined;
  }
  return { folder, profile, path, fields };
}

/** Several plugins can share a marketplace's root, and each then has only the parts that it names. */
const isMarketplaceRoot = ({ entry }: PluginFolder): boolean =>
  entry?.source === "./" || entry?.source === ".";

/** Where the parts of a kind are: paths that exist, and objects that are written in the manifest. */
export function placesOf(manifest: Manifest, kind: PartKind): (string | Data)[] {
  const { folder, profile, path, fields } = manifest;
  const { key, defaults = [], adds = false } = profile.parts[kind] ?? {};
  const named = key === undefined ? undefined : fields[key];
  const keepsDefaults = named === undefined || (adds && !(kind === "skills" && isMarketplaceRoot(folder)));
  const places = new Set<string | Data>();
  for (const place of keepsDefaults ? defaults : []) {
    const found = folder.find(place);
    if (found) places.add(found.path);
  }
  const skip = (code: string, problem: string): void =>
    folder.report({ code, severity: "error", path, message: `"${key}" ${problem}, so that is left out.` });
  for (const item of listOf(named)) {
    if (isRecord(item) && (kind === "servers" || kind === "hooks")) places.add(item);
    else if (typeof item !== "string") skip("plugin-field-ignored", "holds something that is not a path");
    else if (profile.pathsStartWithDot && item !== "." && !item.startsWith("./"))
      skip("plugin-field-ignored", `names "${item}", which does not start with "./"`);
    else {
      const found = folder.find(item);
      if (found) places.add(found.path);
      else skip("plugin-part-missing", `names "${item}", which is not in the plugin`);
    }
  }
  return [...places];
}

/** Returns the objects that define servers or hooks, each with its file. An unreadable file is reported and skipped. */
export async function dataOf(
  manifest: Manifest,
  kind: "servers" | "hooks",
): Promise<{ data: Data; path: string }[]> {
  const found: { data: Data; path: string }[] = [];
  for (const place of placesOf(manifest, kind)) {
    if (typeof place !== "string") {
      found.push({ data: place, path: manifest.path });
      continue;
    }
    try {
      found.push({ data: (await manifest.folder.readData(place)) ?? {}, path: place });
    } catch (error) {
      manifest.folder.report(failure(error, place));
    }
  }
  return found;
}
