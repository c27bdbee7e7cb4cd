// Turns the places in a client's profile into the paths that they stand for in one workspace.
import { basename, delimiter, dirname, join, parse } from "node:path";
import type { Base, Place } from "@saddlery/clients";
import type { Workspace } from "@saddlery/contracts";
import { filesOf } from "../files/files.js";
import { findProject, type Project, userFolders } from "./locations.js";
import { mainCheckoutOf } from "./main-checkout.js";
import { expandPath, isInside } from "./paths.js";

/** One of the paths that a place resolves to. It need not exist. */
export interface FoundPlace {
  path: string;
  /** The folder that it starts from, such as one of the folders between `cwd` and the project's root. */
  base: string;
}

/** Gives the paths of a place, the nearest folder's first. */
export type PlaceFinder = (place: Place) => FoundPlace[];

function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

function applicationFolder(workspace: Workspace, platform: string): string {
  if (platform === "darwin") return join(workspace.home, "Library", "Application Support");
  if (platform === "win32") return workspace.env.APPDATA ?? join(workspace.home, "AppData", "Roaming");
  return userFolders(workspace).xdgConfig;
}

/**
 * The files that a name such as `*.json` stands for, the last by name first. Any other name stands for itself, and
 * so does one that matches nothing, so that a watcher learns of its folder.
 */
function filesAt(workspace: Workspace, path: string): string[] {
  const name = basename(path);
  if (!name.startsWith("*")) return [path];
  const files = filesOf(workspace);
  try {
    const names = (files.list(dirname(path)) ?? []).map((entry) => entry.name);
    const matching = names.filter((other) => other.endsWith(name.slice(1)) && !other.startsWith("."));
    return matching.length === 0 ? [path] : matching.reverse().map((other) => join(dirname(path), other));
  } catch {
    // Return the folder itself: the caller's attempt to read it as a file then reports the error.
    return [dirname(path)];
  }
}

/**
 * Finds places in a workspace. It looks for each base once, when a place first needs it. For a workspace
 * with an `fs`, call it inside `readFiles`, with `files.workspace`.
 */
export function placeFinder(workspace: Workspace, options: { systemRoot?: string } = {}): PlaceFinder {
  const platform = workspace.platform ?? process.platform;
  let found: Project | undefined;
  const project = (): Project => {
    found ??= findProject(workspace);
    return found;
  };
  const cwd = (): string => project().folders[0] ?? workspace.cwd;
  const belowHome = (): string[] => {
    const home = filesOf(workspace).realPath(workspace.home);
    return foldersFrom(cwd()).filter((folder) => !isInside(folder, home));
  };
  const bases: Record<Base, () => string[]> = {
    cwd: () => [cwd()],
    root: () => [project().root],
    upward: () => project().folders,
    enclosing: () => (project().hasGit ? project().folders : belowHome()),
    ancestors: () => foldersFrom(cwd()),
    mainCheckout: () => [mainCheckoutOf(workspace, project().root) ?? project().root],
    home: () => [workspace.home],
    xdgConfig: () => [userFolders(workspace).xdgConfig],
    appData: () => [applicationFolder(workspace, platform)],
    system: () => [options.systemRoot ?? parse(workspace.home).root],
  };
  const asBase = (path: string): FoundPlace => ({ path, base: path });
  const knownBases = new Map<Base, FoundPlace[]>();
  function foldersOf(base: Base): FoundPlace[] {
    const folders = knownBases.get(base) ?? bases[base]().map(asBase);
    knownBases.set(base, folders);
    return folders;
  }
  const isOn = (variable: string): boolean => /^(1|true)$/i.test(workspace.env[variable] ?? "");

  function find(place: Place): FoundPlace[] {
    if (place.unless?.some(isOn)) return [];
    if (place.unlessRootHas && filesOf(workspace).stat(join(project().root, place.unlessRootHas))) return [];
    const named = place.variable && workspace.env[place.variable];
    if (named) {
      const paths = place.variableIsList ? named.split(delimiter).filter(Boolean) : [named];
      return paths.map((path) => asBase(expandPath(path, workspace)));
    }
    const forPlatform = platform === "darwin" || platform === "win32" ? place[platform] : undefined;
    if (forPlatform) return find(forPlatform);
    if (place.in === undefined) return [];
    const folders = typeof place.in === "string" ? foldersOf(place.in) : find(place.in);
    const names = typeof place.path === "object" ? place.path : [place.path ?? ""];
    const places: FoundPlace[] = [];
    for (const { path: folder, base } of folders)
      for (const name of names) {
        const paths = name ? filesAt(workspace, join(folder, name)) : [folder];
        for (const path of paths) places.push({ path, base });
      }
    return places;
  }
  return find;
}
