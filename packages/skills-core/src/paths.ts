import type { Skill } from "./skill.js";

const slashed = (path: string): string => path.replaceAll("\\", "/").replace(/^\.\//, "");

/**
 * Keeps the skills that are for at least one of `files`, and those without `paths`. With no files, keeps
 * all. Patterns are globs from `root`; one without a slash matches at any depth, a folder matches what is
 * in it, and `!` excludes. Absolute files need `root`.
 */
export async function filterByPaths<T extends Skill>(
  skills: readonly T[],
  files: readonly string[],
  options: { root?: string } = {},
): Promise<T[]> {
  if (files.length === 0) return [...skills];
  const { pathListMatcher } = await import("@saddlery/contracts/glob");
  const prefix = options.root === undefined ? undefined : slashed(options.root).replace(/\/?$/, "/");
  const relative = files
    .map(slashed)
    .map((file) => (prefix && file.startsWith(prefix) ? file.slice(prefix.length) : file));
  return skills.filter(({ paths }) => !paths?.length || relative.some(pathListMatcher(paths)));
}
