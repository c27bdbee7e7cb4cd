// The files that a person has excluded by a glob.
import { isAbsolute, join, sep } from "node:path";
import { expandPath, type Files } from "@saddlery/workspace";
import { splitGlob } from "../discovery/glob-files.js";
import { describe, ignored, type Report, type SettingValue } from "./stated.js";

/** The limit on one step's work in matching a project's globs, measured as glob length times path length. */
const MAX_EFFORT = 200_000_000;

export interface Exclusion {
  /** The total length of its globs. */
  length: number;
  /** The setting and its file. */
  by: string;
  isProjects: boolean;
  /** It does not apply to the user's own files. */
  sparesGlobal: boolean;
  matches(path: string): boolean;
}

/** Counts a check of the project's exclusions. False once that is more than a step may spend. */
export function spend(exclusions: Exclusion[], pathLength: number, effort: { spent: number }): boolean {
  for (const { isProjects, length } of exclusions) if (isProjects) effort.spent += length * pathLength;
  return effort.spent <= MAX_EFFORT;
}

/** Strips a path's leading slashes, since the glob matcher works on relative paths. */
const withoutTop = (path: string): string => path.replaceAll(sep, "/").replace(/^\/+/, "");

/** A glob of absolute paths, as written and with the links in its plain start resolved. */
function spellingsOf(files: Files, glob: string): string[] {
  if (!isAbsolute(glob)) return [glob];
  const { start, rest } = splitGlob(glob);
  try {
    return [glob, join(files.realPath(start), ...rest)];
  } catch {
    return [glob];
  }
}

/**
 * Compiles a setting's list of excluded globs. The client itself never matches a relative glob. With `asMeant`,
 * such a glob starts at the folder that its settings file is for.
 */
export async function exclusionOf(
  files: Files,
  stated: SettingValue<string[]>,
  asMeant: boolean,
  report: Report,
): Promise<Exclusion> {
  const { globMatcher, pathListMatcher } = await import("@saddlery/contracts/glob");
  const isRelative = (glob: string): boolean => !isAbsolute(glob) && /^[\w.~]/.test(glob);
  const fromHome = (glob: string): string =>
    asMeant && glob.startsWith("~/") ? expandPath(glob, files.workspace) : glob;
  const globs = stated.value.map(fromHome);
  const relative = globs.filter(isRelative);
  if (!asMeant && relative[0] !== undefined)
    report(
      ignored(
        stated,
        `is matched against absolute paths, so "${relative[0]}" excludes nothing. Put **/ before it.`,
      ),
    );
  const tests = globs
    .filter((glob) => !isRelative(glob))
    .flatMap((glob) => spellingsOf(files, glob))
    .map((glob) => globMatcher(withoutTop(glob)));
  if (asMeant && relative.length > 0) {
    const base = stated.isProjects ? `${withoutTop(stated.base)}/` : "";
    const matches = pathListMatcher(stated.isProjects ? relative : relative.map((glob) => `**/${glob}`));
    tests.push((path) => path.startsWith(base) && matches(path.slice(base.length)));
  }
  return {
    by: describe(stated),
    length: globs.join("").length,
    isProjects: stated.isProjects,
    sparesGlobal: asMeant && stated.isProjects,
    matches: (path) => tests.some((test) => test(withoutTop(path))),
  };
}
