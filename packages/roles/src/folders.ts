// Where role files are, by the clients' profiles.
import { basename } from "node:path";
import {
  type Client,
  type ClientProfile,
  clientProfiles,
  findProfile,
  type RoleLocation,
} from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import type { SkillScope } from "@saddlery/skills-core";
import {
  expandPath,
  type Files,
  findProject,
  isInside,
  type PlaceFinder,
  placeFinder,
  trustsHome,
} from "@saddlery/workspace";

/** A folder of role files. */
export interface Folder {
  path: string;
  scope: SkillScope;
  kind?: RoleLocation["kind"];
  /** For a project's folder, the checkout that it is in. */
  base?: string;
}

const SCOPES: RoleLocation["scope"][] = ["managed", "project", "user"];

/**
 * Returns the role locations for the convention `all`. They are ordered by scope, then by client rank. A project's
 * locations are searched from `cwd` up to the project's root.
 */
function locationsOfAll(own: readonly ClientProfile[]): RoleLocation[] {
  const rankOf = ({ roles }: ClientProfile): number => roles?.rank ?? Number.MAX_SAFE_INTEGER;
  const known = clientProfiles.filter((profile) => !own.some(({ name }) => name === profile.name));
  const locations = [...known, ...own]
    .sort((a, b) => rankOf(a) - rankOf(b))
    .flatMap(({ roles }) => roles?.locations ?? [])
    .filter(({ inAll = true }) => inAll)
    .map((location): RoleLocation => {
      const isUpward =
        location.scope === "project" && ["cwd", "root", "enclosing"].includes(String(location.in));
      return isUpward ? { ...location, in: "upward" } : location;
    });
  return SCOPES.flatMap((scope) => locations.filter((location) => location.scope === scope));
}

/** Returns a convention's role locations. Throws `convention-unknown` if no client has that name. */
export function locationsOf(convention: Client, own: readonly ClientProfile[]): readonly RoleLocation[] {
  if (convention === "all") return locationsOfAll(own);
  const known = findProfile(convention);
  const isMeant = ({ name, shortName }: ClientProfile): boolean =>
    typeof convention === "string" && (name === (known?.name ?? convention) || shortName === convention);
  const profile = own.find(isMeant) ?? known;
  if (profile) return profile.roles?.locations ?? [];
  const names = clientProfiles.filter(({ roles }) => roles).map(({ name, shortName = name }) => shortName);
  throw new SaddleryError(
    "convention-unknown",
    `There is no convention "${convention}". Choose one of: all, ${names.join(", ")}.`,
  );
}

/**
 * The folders of some locations, in order. Adjacent locations that start from the same folders are interleaved, so
 * that the nearest folder comes first.
 */
function inTurns(locations: readonly RoleLocation[], find: PlaceFinder): Folder[] {
  const placed: { folder: Folder; group: number; turn: number }[] = [];
  let group = 0;
  for (const [index, location] of locations.entries()) {
    const { scope, kind } = location;
    if (typeof location.in !== "string" || location.in !== locations[index - 1]?.in) group++;
    const pathsPerFolder = [location.path ?? ""].flat().length;
    for (const [order, found] of find(location).entries())
      placed.push({ folder: { ...found, scope, kind }, group, turn: Math.floor(order / pathsPerFolder) });
  }
  return placed.sort((a, b) => a.group - b.group || a.turn - b.turn).map(({ folder }) => folder);
}

/** Highest precedence first. */
export function foldersOf(
  files: Files,
  locations: readonly RoleLocation[],
  { agentDirs = [], systemRoot }: { agentDirs?: string[]; systemRoot?: string },
): Folder[] {
  const { workspace } = files;
  const { root } = findProject(workspace);
  const mayBeInProject = (path: string): boolean => {
    try {
      return isInside(root, files.realPath(path));
    } catch {
      // Assume that the path is in the project. The error is reported when the folder is read.
      return true;
    }
  };
  const outside = (scope: SkillScope): SkillScope => (trustsHome(workspace) ? scope : "project");
  const named = agentDirs.toReversed().map((dir): Folder => {
    const path = expandPath(dir, workspace);
    const kind = basename(path) === "personas" ? "personas" : "agents";
    return { path, kind, scope: mayBeInProject(path) ? "project" : outside("host") };
  });
  const home = files.realPath(workspace.home);
  const found = inTurns(locations, placeFinder(workspace, { systemRoot }))
    .filter(({ scope, base }) => scope !== "project" || base !== home)
    .map((folder) =>
      folder.scope === "project" ? folder : { ...folder, base: undefined, scope: outside(folder.scope) },
    );
  return [...named, ...found];
}
