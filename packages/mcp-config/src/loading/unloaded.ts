// Reports servers that are configured but were not loaded. An error in these files never makes a load fail.
import type { Diagnostic } from "@saddlery/contracts";
import type { Files, PlaceFinder } from "@saddlery/workspace";
import { isEmpty, valueAt } from "../data.js";
import type { ConfigData } from "../format.js";
import type { ProfileFormat } from "../formats/from-profile.js";
import { KNOWN_FORMATS } from "../formats/index.js";
import { mayExist } from "../formats/locations.js";
import { type Misplaced, misplacedIn, serverNamesIn } from "./misplaced.js";
import type { Reader } from "./reading.js";
import { isLoaded, type Source, sourcesOf } from "./sources.js";

const MAX_NAMES = 5;
const MAX_NAME_LENGTH = 64;

/** Quotes the first few names for a message, and truncates them, since they come from an untrusted file. */
export function listed(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMES).map((name) => JSON.stringify(name.slice(0, MAX_NAME_LENGTH)));
  return shown.join(", ") + (names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "");
}

const placeOf = (keys: string[]): string =>
  keys.length > 0 ? `under ${listed([keys.join(".")])}` : "with no key around them";

function misplaced(path: string, { keys, names }: Misplaced, advice: string): Diagnostic {
  const message = `${path} has servers ${placeOf(keys)}, which are not loaded: ${listed(names)}. ${advice}`;
  return { code: "servers-misplaced", severity: "warning", path, message };
}

function inLoadedFile({ format, location }: Source, data: ConfigData): Diagnostic[] {
  const { path } = location;
  const [own] = format.mapsIn?.(data, location) ?? [];
  if (!own || location.keys) return [];
  const unapplied = (format.profile?.unappliedKeys ?? []).filter(
    (key) => valueAt(data, [key]) && !isEmpty(data[key]),
  );
  return [
    ...misplacedIn(data, own.keys).map((found) => misplaced(path, found, `Move them ${placeOf(own.keys)}.`)),
    ...unapplied.map(
      (key): Diagnostic => ({
        code: "field-ignored",
        severity: "warning",
        path,
        message: `"${key}" in ${path} is applied by ${format.title} alone. What it turns off is on here.`,
      }),
    ),
  ];
}

function inUnloadedFile({ format, location }: Source, data: ConfigData): Diagnostic[] {
  const { path } = location;
  const [own] = format.mapsIn?.(data, location) ?? [];
  const names = own ? serverNamesIn(valueAt(data, own.keys)) : [];
  if (names.length === 0) return [];
  const advice = {
    named: `To load them, name "${format.name}" in "clients", or give the command --client ${format.name}.`,
    unnamed: `${format.title} itself does not read them from here.`,
    never: `Only ${format.title} starts those.`,
  }[location.onlyIf ?? "named"];
  const message = `${path} has servers that are not loaded: ${listed(names)}. ${advice}`;
  return [{ code: "servers-not-loaded", severity: "info", path, message }];
}

/** What a load has to go by. */
export interface LoadInputs {
  files: Files;
  find: PlaceFinder;
  read: Reader;
  formats: readonly ProfileFormat[];
  sources: readonly Source[];
  isNamed: boolean;
  scope: Source["scope"] | undefined;
}

/** Limits a format to the files that may exist, so that a missing file costs one `stat` and no resolving of links. */
const withExistingFiles = (format: ProfileFormat): ProfileFormat => ({
  ...format,
  locate: (workspace) => format.locate(workspace).filter(({ path }) => mayExist(path, workspace)),
});

export async function unloadedServers(survey: LoadInputs): Promise<Diagnostic[]> {
  const { files, find, read, formats, sources, isNamed, scope } = survey;
  const dataAt = (path: string): Promise<ConfigData> => read(path).catch(() => ({}));
  const others = isNamed ? [] : [...KNOWN_FORMATS.values()].filter((format) => !formats.includes(format));
  const loaded = sources.filter((source) => isLoaded(source, isNamed));
  const unloaded = [...sources, ...sourcesOf(files, others.map(withExistingFiles), () => {})];
  const seen = new Set<string>();
  const diagnostics: Diagnostic[] = [];
  for (const [index, source] of [...loaded, ...unloaded].entries()) {
    if (seen.has(source.identity) || (scope && source.scope !== scope)) continue;
    seen.add(source.identity);
    const data = await dataAt(source.location.path);
    diagnostics.push(...(index < loaded.length ? inLoadedFile(source, data) : inUnloadedFile(source, data)));
  }
  for (const { profile, title } of formats) {
    for (const { path } of profile?.mistakenFiles?.flatMap(find) ?? []) {
      const advice = `${title} does not look for servers in that file.`;
      diagnostics.push(...misplacedIn(await dataAt(path)).map((found) => misplaced(path, found, advice)));
    }
  }
  return diagnostics;
}
