// Turns the locations in profiles into the folders of one workspace.
import type { ClientProfile, SkillLayout, SkillLocation } from "@saddlery/clients";
import { expandPath, type Files, findProject, placeFinder } from "@saddlery/workspace";
import { entriesOfAll } from "./all.js";
import {
  type Convention,
  type ConventionOptions,
  type Entry,
  inTurns,
  type Location,
  type Places,
  shortNameOf,
} from "./convention.js";
import { configuredFolders, foldersInSetting, permitted } from "./folder-settings.js";

export function placesOf(
  files: Files,
  profiles: readonly ClientProfile[],
  options: ConventionOptions,
  report: Places["report"],
): Places {
  const { workspace } = files;
  const env = { ...workspace.env };
  for (const { skills } of profiles) {
    if (options.runtimeRoot && skills?.runtimeRootVariable)
      env[skills.runtimeRootVariable] = options.runtimeRoot;
  }
  const { root } = findProject(workspace);
  const find = placeFinder({ ...workspace, env }, options);
  return { root, isInHome: root === files.realPath(workspace.home), files, workspace, find, options, report };
}

/** The layout fields that are set, and no others. */
export function layoutOf(from: SkillLayout = {}): SkillLayout {
  const { maxDepth, flat, exclude, confined, laterWins, rules, requires } = from;
  const { exactFileName, skipsDotFolders, searchesSkillFolders, placeAliases } = from;
  const layout = {
    maxDepth,
    flat,
    exclude,
    confined,
    laterWins,
    rules,
    requires,
    exactFileName,
    skipsDotFolders,
    searchesSkillFolders,
    placeAliases,
  };
  return Object.fromEntries(Object.entries(layout).filter(([, value]) => value !== undefined));
}

function pathsOf(location: SkillLocation, { find, workspace }: Places): string[] {
  const listed = location.variableHasCommas && workspace.env[location.variable ?? ""];
  if (!listed) return find(location).map(({ path }) => path);
  return listed
    .split(",")
    .filter((path) => path.trim())
    .map((path) => expandPath(path.trim(), workspace));
}

async function foldersOf(
  { profile, location }: Entry,
  convention: Convention,
  places: Places,
): Promise<Location[]> {
  const { scope, kind, setting, keepsNamesakes, owner = shortNameOf(profile) } = location;
  const reading = {
    ...layoutOf(location),
    ...(kind === "commands" && { flat: true }),
    keepsNamesakes,
    owner: owner ?? undefined,
  };
  if (setting) {
    const folders = await permitted(await foldersInSetting(profile, setting, places), "user", places);
    return folders.map((folder) => ({ ...reading, ...folder }));
  }
  if (kind !== "subfolders") return pathsOf(location, places).map((path) => ({ ...reading, scope, path }));
  // Under `all`, do not search a project that is the home folder: its sub-folders are unrelated projects.
  if (places.isInHome && !convention.profile) return [];
  const nested = [location.path ?? []].flat().map((path) => path.replace(/\/skills$/, ""));
  return [{ ...reading, scope, path: places.root, nested }];
}

async function foldersInTurns(group: Entry[], convention: Convention, places: Places): Promise<Location[]> {
  const turns: Location[][] = [];
  for (const entry of group) {
    const pathsPerFolder = [entry.location.path ?? ""].flat().length;
    for (const [index, folder] of (await foldersOf(entry, convention, places)).entries()) {
      const turn = Math.floor(index / pathsPerFolder);
      turns[turn] = [...(turns[turn] ?? []), folder];
    }
  }
  return turns.flat();
}

/** A later folder replaces an earlier one here, so the order is reversed. */
async function fromConfigFile(profile: ClientProfile | undefined, places: Places): Promise<Location[]> {
  const name = profile?.skills?.configFile;
  if (!profile || !name) return [];
  const ofAgent = (places.options.agentSkillDirs ?? []).map(
    (dir): Location => ({ scope: "host", path: expandPath(dir, places.workspace) }),
  );
  const folders = [...(await permitted(configuredFolders(name, places), "host", places)), ...ofAgent];
  return folders.reverse().map((folder) => ({ ...folder, owner: shortNameOf(profile) }));
}

/** The folders of a convention, highest precedence first. */
export async function locationsOf(convention: Convention, places: Places): Promise<Location[]> {
  const { profile, profiles } = convention;
  const groups = profile
    ? inTurns((profile.skills?.locations ?? []).map((location) => ({ profile, location })))
    : entriesOfAll(profiles);
  const locations = await fromConfigFile(profile, places);
  for (const group of groups) locations.push(...(await foldersInTurns(group, convention, places)));
  return locations;
}

/** Returns a folder's real path, or undefined if it cannot be resolved. The folder's own source reports that. */
function identityOf({ path }: Location, files: Files): string | undefined {
  try {
    return files.realPath(path);
  } catch {
    return undefined;
  }
}

/** Reads each real folder once. One that is both the project's and the user's, as in the home folder, is the user's. */
export function distinct(locations: Location[], files: Files): Location[] {
  const chosen = new Map<string, Location>();
  for (const location of locations) {
    const identity = identityOf(location, files);
    location.isResolvable = identity !== undefined;
    const key = `${location.nested ? "nested" : "plain"}:${identity ?? location.path}`;
    const earlier = chosen.get(key);
    const winner =
      !earlier || (earlier.scope === "project" && location.scope === "user") ? location : earlier;
    // Links can make one folder belong to several tools. Record them all, since each tool's switches apply to it.
    winner.owners = [...(earlier?.owners ?? []), location.owner];
    chosen.set(key, winner);
  }
  const kept = new Set(chosen.values());
  return locations.filter((location) => kept.has(location));
}
