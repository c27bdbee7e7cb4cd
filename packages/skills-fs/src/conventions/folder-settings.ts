// The skill folders that a client's own files name.
import { delimiter, join } from "node:path";
import type { ClientProfile, SkillFolderSetting } from "@saddlery/clients";
import { errorMessage, isRecord } from "@saddlery/contracts";
import { type Approval, expandPath, type Files, isInside, openTrustStore } from "@saddlery/workspace";
import { readSkillSettings } from "../switches/settings.js";
import { failureAt } from "../walk.js";
import type { Location, Places } from "./convention.js";
import { readSkillDirs } from "./skill-dirs.js";

/** Each folder costs a search, so an untrusted project file must not name thousands. */
const MAX_PROJECT_FOLDERS = 32;

/** A folder, and the file that names it. */
export interface NamedFolder {
  path: string;
  file: string;
  isNamedByProject: boolean;
}

/** What a user must approve before a project's own files may name a skill folder outside it. */
export function skillFolderApproval(path: string, files: Files): Approval {
  return { id: `skill-folder:${path}`, content: files.realPath(path) };
}

function foldersInConfigFile(
  file: string,
  isNamedByProject: boolean,
  { workspace, files, root, report }: Places,
): NamedFolder[] {
  try {
    const dirs = readSkillDirs(files.readText(file) ?? "", workspace.env);
    return dirs.map((dir) => ({ path: expandPath(dir, workspace, root), file, isNamedByProject }));
  } catch (error) {
    const message = `Cannot read skill_dirs: ${errorMessage(error)}`;
    report({ code: "config-invalid", severity: "error", path: file, message });
    return [];
  }
}

/** The `skill_dirs` of the user's config file and then of the project's, or of the one that the host names. */
export function configuredFolders(name: string, places: Places): NamedFolder[] {
  const { root, workspace, options, isInHome } = places;
  if (options.configFile)
    return foldersInConfigFile(expandPath(options.configFile, workspace), false, places);
  return [
    ...foldersInConfigFile(join(workspace.home, name), false, places),
    ...(isInHome ? [] : foldersInConfigFile(join(root, name), true, places)),
  ];
}

const keysWith = (isOn: boolean, value: unknown): string[] =>
  isRecord(value) ? Object.keys(value).filter((path) => value[path] === isOn) : [];

function pathsIn(value: unknown): string[] | undefined {
  if (typeof value === "string") return value.split(delimiter).filter(Boolean);
  if (isRecord(value)) return keysWith(true, value);
  return Array.isArray(value) && value.every((path) => typeof path === "string") ? value : undefined;
}

/**
 * Returns the folders that one setting names, highest precedence first. A folder set to `false` stays off in files of
 * lower precedence, and a project cannot turn on a folder that the user turned off.
 */
export async function foldersInSetting(
  profile: ClientProfile,
  { key, from = "root", replaces }: SkillFolderSetting,
  places: Places,
): Promise<NamedFolder[]> {
  const { files, workspace, options, find, report } = places;
  const all = await readSkillSettings(files, profile, options);
  const stating = all.filter((file) => file.get(...key) !== undefined);
  const base = find({ in: from })[0]?.path;
  const resolve = (path: string): string => expandPath(path, workspace, base);
  const closed = stating.map((file) => new Set(keysWith(false, file.get(...key)).map(resolve)));
  return (replaces ? stating.slice(0, 1) : stating).flatMap(({ path: file, scope, get }, rank) => {
    const warn = (code: string, problem: string): void =>
      report({ code, severity: "warning", path: file, message: `${key.join(".")} ${problem}` });
    const paths = pathsIn(get(...key));
    if (!paths) warn("skill-setting-ignored", "must list folders, so it has no effect.");
    const isNamedByProject = scope === "project";
    const kept = paths?.slice(0, isNamedByProject ? MAX_PROJECT_FOLDERS : undefined) ?? [];
    if (paths && kept.length < paths.length)
      warn("entry-limit", `is past the limit of ${MAX_PROJECT_FOLDERS} folders, so the rest are not read.`);
    const isOpen = (path: string): boolean => {
      if (closed.slice(0, rank).some((paths) => paths.has(path))) return false;
      const closer = stating.find((other, index) => other.scope !== "project" && closed[index]?.has(path));
      if (!closer || !isNamedByProject) return true;
      warn("skill-setting-ignored", `cannot turn on ${path}, which ${closer.path} turns off.`);
      return false;
    };
    return kept
      .map(resolve)
      .filter(isOpen)
      .map((path) => ({ path, file, isNamedByProject }));
  });
}

/** Undefined for a path that cannot be resolved, which is reported. */
export function isOutsideProject(path: string, { root, files, report }: Places): boolean | undefined {
  try {
    return !isInside(root, files.realPath(path));
  } catch (error) {
    report(failureAt(path, error));
    return undefined;
  }
}

/**
 * Returns the folders that may be read. If a project names a folder outside itself, the folder needs approval, and then
 * gets `approvedScope`.
 */
export async function permitted(
  folders: NamedFolder[],
  approvedScope: Location["scope"],
  places: Places,
): Promise<Location[]> {
  const { root, workspace, files, isInHome, report } = places;
  const locations: Location[] = [];
  for (const { path, file, isNamedByProject } of folders) {
    if (!isNamedByProject) {
      // A folder inside the project has project scope even if the user names it, since the project controls its files.
      locations.push({ path, scope: isInside(root, path) && !isInHome ? "project" : "user" });
      continue;
    }
    const isOutside = isOutsideProject(path, places);
    if (isOutside === undefined) continue;
    if (!isOutside) locations.push({ path, scope: "project" });
    else if (await openTrustStore(workspace).isApproved(skillFolderApproval(path, files)))
      locations.push({ path, scope: approvedScope });
    else {
      const message = `${path} is outside the project. Run "saddlery trust" to load skills from it.`;
      report({ code: "needs-approval", severity: "warning", path: file, message });
    }
  }
  return locations;
}
