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
  const { default: picomatch } = await import("picomatch");
  const prefix = options.root === undefined ? undefined : slashed(options.root).replace(/\/?$/, "/");
  const relative = files
    .map(slashed)
    .map((file) => (prefix && file.startsWith(prefix) ? file.slice(prefix.length) : file));
  const globs = (pattern: string): string[] => {
    const bare = pattern.replace(/^!/, "").replace(/\/$/, "");
    const glob = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return glob ? [glob, `${glob}/**`] : [];
  };
  return skills.filter(({ paths }) => {
    if (!paths?.length) return true;
    const wanted = paths.filter((pattern) => !pattern.startsWith("!")).flatMap(globs);
    const ignore = paths.filter((pattern) => pattern.startsWith("!")).flatMap(globs);
    const matches = picomatch(wanted.length > 0 ? wanted : "**", { dot: true, ignore });
    return relative.some((file) => matches(file));
  });
}
