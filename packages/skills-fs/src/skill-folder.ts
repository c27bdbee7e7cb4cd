import { dirname, join, relative, resolve } from "node:path";
import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { skillFilePath } from "@saddlery/skills-core";
import { type Files, isInside, isTransient } from "@saddlery/workspace";
import { entriesOf, isSkillFile } from "./walk.js";

const MAX_LISTED_FILES = 5000;
/** Limits the entries reached through links, since links can expose a few folders under very many paths. */
const MAX_LINKED_ENTRIES = 10_000;
const NOT_OWN = ["path-outside", "file-private", "link-broken"];
const NOT_LISTED = [".git", "node_modules", "__pycache__", ".DS_Store"];

/** A skill's folder. */
export interface SkillFolder {
  folder: string;
  /** Discovery went on below it, so a folder in it that has a SKILL.md is another skill's. */
  holdsSkills?: boolean;
}

/** Where a link leads, or undefined if that cannot be told. */
function targetOf(files: Files, link: string): string | undefined {
  try {
    return files.realPath(link);
  } catch (error) {
    if (error instanceof SaddleryError && error.code === "link-broken") return undefined;
    throw error;
  }
}

/** The regular files in a skill's folder, as sorted relative paths. No link is followed out of it. */
export function* filesIn(
  files: Files,
  folder: string,
  skip: readonly string[],
  report: (diagnostic: Diagnostic) => void,
): Generator<string> {
  const realFolder = files.realPath(folder);
  const leaveOut = (path: string, reason: string): void =>
    report({ code: "file-left-out", severity: "warning", path, message: `${reason}, so it is left out.` });
  let linkedEntries = 0;

  function* list(prefix: string, realParent: string, isLinked: boolean): Generator<string> {
    const entries = entriesOf(files, realParent, report).filter(({ name }) => !skip.includes(name));
    if (isLinked) linkedEntries += entries.length;
    for (const entry of entries) {
      const path = join(folder, prefix, entry.name);
      const isLink = entry.type === "link";
      const place = join(realParent, entry.name);
      const real = isLink ? (targetOf(files, place) ?? place) : place;
      const isFollowable =
        isLink && real !== place && isInside(realFolder, real) && !isInside(real, realParent);
      const type = isFollowable ? files.stat(real)?.type : entry.type;
      if (type === "file") yield prefix + entry.name;
      else if (type !== "directory") leaveOut(path, "This is not a regular file inside the skill's folder");
      else if (isLink && isLinked) leaveOut(path, "This is a link to a folder, inside another such link");
      else if ((isLink || isLinked) && linkedEntries > MAX_LINKED_ENTRIES)
        leaveOut(path, `This is past the limit of ${MAX_LINKED_ENTRIES} entries that links lead to`);
      else yield* list(`${prefix}${entry.name}/`, real, isLinked || isLink);
    }
  }
  yield* list("", realFolder, false);
}

/** Returns the real path of a skill's file. Throws if the path or its target is private or outside the skill. */
function realFileIn(files: Files, { folder, holdsSkills }: SkillFolder, path: string): string {
  const realFolder = files.realPath(folder);
  const real = files.realPath(resolve(folder, path));
  const outside = (): SaddleryError =>
    new SaddleryError(
      "path-outside",
      `"${path}" is outside the skill's folder. Give a path that the skill lists.`,
    );
  if (!isInside(realFolder, real)) throw outside();
  skillFilePath(relative(realFolder, real));
  if (isInside(folder, resolve(folder, path))) skillFilePath(relative(folder, resolve(folder, path)));
  for (let parent = dirname(real); holdsSkills && parent.length > realFolder.length; parent = dirname(parent))
    if (["SKILL.md", "skill.md", "Skill.md"].some((name) => files.typeOf(join(parent, name))))
      throw outside();
  return real;
}

/** The files that `readFileIn` gives, apart from the SKILL.md, and why any others are left out. */
export function listFilesIn(files: Files, skill: SkillFolder): { paths: string[]; gaps: string[] } {
  const isOwn = (file: string): boolean => {
    try {
      realFileIn(files, skill, file);
      return !isSkillFile(file);
    } catch (error) {
      if (error instanceof SaddleryError && NOT_OWN.includes(error.code)) return false;
      throw error;
    }
  };
  const gaps: string[] = [];
  const onFault = (fault: Diagnostic): void => {
    if (isTransient(fault, files.workspace)) throw new SaddleryError(fault.code, fault.message);
    if (fault.code === "folder-unreadable") gaps.push(`${fault.path}: ${fault.message}`);
  };
  const paths: string[] = [];
  let seen = 0;
  for (const file of filesIn(files, skill.folder, NOT_LISTED, onFault)) {
    seen++;
    const isListed = isOwn(file);
    if ((isListed && paths.length >= MAX_LISTED_FILES) || seen > 2 * MAX_LISTED_FILES) {
      gaps.push(`It has more than the limit of ${MAX_LISTED_FILES} files.`);
      break;
    }
    if (isListed) paths.push(file);
  }
  return { paths, gaps };
}

/** Reads a file of a skill, unless it is private, or its real path is outside the skill's folder. */
export function readFileIn(files: Files, skill: SkillFolder, path: string, maxBytes: number): Uint8Array {
  const bytes = files.readBytes(realFileIn(files, skill, path), { maxBytes });
  if (!bytes) throw new SaddleryError("file-not-found", `There is no "${path}" in ${skill.folder}.`);
  return bytes;
}
