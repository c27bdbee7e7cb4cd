import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Workspace } from "@saddlery/contracts";
import { expandPath, findProject, isInside, realPath } from "@saddlery/workspace";
import picomatch from "picomatch";
import { allowEach, type Judge } from "./judge.js";
import type { Rule } from "./rule.js";

const GLOB = /[*?[{]/;

/** The folders that a pattern starts from, each with the rest of the pattern. */
function anchorsOf(
  { pattern, restricts }: Rule & { pattern: string },
  workspace: Workspace,
): [string, string][] {
  if (pattern.startsWith("//")) return [[resolve(workspace.cwd, sep), pattern.slice(2)]];
  if (/^~(\/|$)/.test(pattern)) return [[workspace.home, pattern.slice(2)]];
  if (/^[A-Za-z]:\//.test(pattern)) return [[pattern.slice(0, 3), pattern.slice(3)]];
  const { root } = findProject(workspace);
  if (pattern.startsWith("/")) {
    // Claude Code means the project's root by one slash, and everyone else the system's.
    const bases = [root, resolve(workspace.cwd, sep)];
    const [, first = ""] = pattern.split("/");
    const meant = GLOB.test(first) || existsSync(join(root, first)) ? bases.slice(0, 1) : bases.slice(1);
    return (restricts ? bases : meant).map((base) => [base, pattern.slice(1)]);
  }
  if (!restricts) return [[workspace.cwd, pattern]];
  const anywhere = pattern.startsWith("**/") || !/\/./.test(pattern);
  return anywhere
    ? [[resolve(workspace.cwd, sep), `**/${pattern}`]]
    : [workspace.cwd, root].map((base) => [base, pattern]);
}

function matcherOf(rule: Rule & { pattern: string }, workspace: Workspace): (path: string) => boolean {
  const nocase = rule.restricts && (workspace.platform ?? process.platform) !== "linux";
  const fold = (path: string): string => (nocase ? path.toLowerCase().normalize("NFC") : path);
  const tests = anchorsOf(rule, workspace).flatMap(([base, pattern]) => {
    const segments = pattern.split("/").filter(Boolean);
    const firstGlob = segments.findIndex((segment) => GLOB.test(segment));
    const fixed = resolve(base, ...(firstGlob < 0 ? segments : segments.slice(0, firstGlob)));
    const glob = firstGlob < 0 ? "**" : segments.slice(firstGlob).join("/");
    // A folder stands for what is in it, but `src/*` allows one level only.
    const matches = picomatch(rule.restricts ? [glob, `${glob}/**`] : glob, {
      dot: true,
      nocase,
      nonegate: true,
      flags: nocase ? "is" : "s",
    });
    // If the folder that an allow rule names is a link out of its base, the rule does not follow it there.
    const real = realPath(fixed);
    const isDiverted = !rule.restricts && isInside(base, fixed) && !isInside(realPath(base), real);
    return (isDiverted ? [] : [fixed, real]).map(fold).map((folder) => (path: string): boolean => {
      const route = relative(folder, path).replaceAll(sep, "/");
      return isInside(folder, path) && (glob === "**" || (route !== "" && matches(route)));
    });
  });
  return (path) => tests.some((test) => test(fold(path)));
}

/** A tool may tidy `..` away before it opens a path, or leave that to the system, and may not know `~`. */
function destinationsOf(path: string, workspace: Workspace): string[] {
  const untidy = /^~(?=$|[\\/])/.test(path)
    ? workspace.home + path.slice(1)
    : isAbsolute(path)
      ? path
      : workspace.cwd + sep + path;
  return [...new Set([untidy, expandPath(path, workspace)].map(realPath))];
}

export function judgePaths(paths: string[], workspace: Workspace): Judge {
  const destinations = paths.flatMap((path) => destinationsOf(path, workspace));
  const spellings = [...destinations, ...paths.map((path) => expandPath(path, workspace))];
  const [only = ""] = destinations;
  return {
    exact: destinations.length === 1 && !GLOB.test(only) ? `/${only.replaceAll(sep, "/")}` : undefined,
    meets: (rule) => spellings.some(matcherOf(rule, workspace)),
    allowedBy: (rules) =>
      allowEach(destinations, rules, (rule, path) => matcherOf(rule, workspace)(path), String),
  };
}
