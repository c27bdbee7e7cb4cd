// Finds the files of skills, commands, roles and rules in the places that a format gives.
import { basename, extname, join, relative, sep } from "node:path";
import { type Files, filesBelow } from "@saddlery/workspace";
import type { PluginFolder, PluginPart } from "../types.js";

const SKILL_FILE = "SKILL.md";

function skillIn(folder: PluginFolder, path: string): PluginPart | undefined {
  // Look for the name in the listing, so that the match is case-sensitive on every file system.
  const found = folder.list(path).includes(SKILL_FILE) ? folder.find(join(path, SKILL_FILE)) : undefined;
  return found && { name: path === folder.root ? folder.name : basename(path), path: found.path };
}

/** Finds the skills at `place`, which is either one skill's folder or the parent of several. */
export function skillFiles(folder: PluginFolder, place: string): PluginPart[] {
  const found = folder.find(place);
  if (!found) return [];
  if (found.type === "file") return [{ name: basename(join(found.path, "..")), path: found.path }];
  const own = skillIn(folder, found.path);
  if (own) return [own];
  return folder.list(found.path).flatMap((name) => {
    const child = name.startsWith(".") ? undefined : folder.find(join(found.path, name));
    if (child?.type !== "directory") return [];
    const skill = skillIn(folder, child.path);
    if (skill) return skill;
    const message = `This folder has no ${SKILL_FILE} that can be read, and a plugin's skills lie no deeper.`;
    folder.report({ code: "skill-file-missing", severity: "info", path: child.path, message });
    return [];
  });
}

/** The files in a place whose names match. One in a sub-folder is named `folder:file`. */
export function namedFiles(files: Files, folder: PluginFolder, place: string, pattern: RegExp): PluginPart[] {
  const found = folder.find(place);
  if (!found) return [];
  const withoutEnding = (path: string): string => path.slice(0, path.length - extname(path).length);
  if (found.type === "file") return [{ name: withoutEnding(basename(found.path)), path: found.path }];
  return filesBelow(found.path, pattern, undefined, folder.report, files)
    .filter((path) => folder.find(path))
    .map((path) => ({ name: withoutEnding(relative(found.path, path)).replaceAll(sep, ":"), path }));
}
