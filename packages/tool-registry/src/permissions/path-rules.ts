// Which paths a rule's pattern stands for.
import { isAbsolute, join, parse, resolve, sep } from "node:path";
import { SaddleryError } from "@saddlery/contracts";
import { globMatcher } from "@saddlery/contracts/glob";
import { expandPath, type Files, findProject, isInside } from "@saddlery/workspace";
import { type PatternRule, withoutPatternGroups } from "./rule.js";

export const GLOB = /[*?[{]/;

/** The paths of one rule. All paths are absolute. */
export interface PathSet {
  has(path: string): boolean;
  /** Whether it can hold a path that lies below a folder. */
  reachesInto(folder: string): boolean;
  /** True if the rule names a link that the file system cannot resolve, so that any path might match. */
  isOpenEnded: boolean;
}

/** The file system as one check sees it. It caches its lookups, so it must not outlive that check. */
export interface PathContext {
  files: Files;
  pathsOf(rule: PatternRule): PathSet;
  /** The real paths that a tool may open when it is given `path`. */
  destinationsOf(path: string): string[];
}

const withSlash = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

/**
 * Creates a cached `realPath` for normalized paths. Most rules name paths that do not exist, and those share the
 * lookups of their parent folders.
 */
function createResolver(files: Files, root: string): (path: string) => string {
  const presence = new Map<string, boolean>();
  const realPaths = new Map<string, string>();
  return (path) => {
    const known = realPaths.get(path);
    if (known !== undefined) return known;
    // Do not walk down from the top here: an `fs` may serve a folder yet report its ancestors as missing.
    if (files.workspace.fs && !path.startsWith(withSlash(root))) return files.realPath(path);
    // Going down from the top ends at the first missing folder, however long the rest is.
    let existing = path.startsWith(withSlash(root)) ? root : parse(path).root;
    for (const name of path.slice(existing.length).split(sep).filter(Boolean)) {
      const next = withSlash(existing) + name;
      if (!presence.has(next)) presence.set(next, files.typeOf(next) !== undefined);
      if (!presence.get(next)) break;
      existing = next;
    }
    const real = realPaths.get(existing) ?? files.realPath(existing);
    realPaths.set(existing, real);
    return join(real, path.slice(existing.length));
  };
}

/** The folders that a pattern starts from, each with the rest of the pattern. */
function anchorsOf(pattern: string, restricts: boolean, files: Files, root: string): [string, string][] {
  const { workspace } = files;
  const system = resolve(workspace.cwd, sep);
  if (pattern.startsWith("//")) return [[system, pattern.slice(2)]];
  if (/^~(\/|$)/.test(pattern)) return [[workspace.home, pattern.slice(2)]];
  if (/^[A-Za-z]:\//.test(pattern)) return [[pattern.slice(0, 3), pattern.slice(3)]];
  if (pattern.startsWith("/")) {
    // In Claude Code, one leading slash means the project's root. Everywhere else it means the file system's root.
    const [, first = ""] = pattern.split("/");
    const meant = GLOB.test(first) || files.stat(join(root, first)) ? root : system;
    return (restricts ? [root, system] : [meant]).map((base) => [base, pattern.slice(1)]);
  }
  if (!restricts) return [[workspace.cwd, pattern]];

  const bases = [...new Set([workspace.cwd, root])];
  const anchors = bases.map((base): [string, string] => [base, pattern]);
  if (pattern.startsWith("**/") || !/\/./.test(pattern)) anchors.push([system, `**/${pattern}`]);
  // `./.env` and `secrets/**` also name a single entry, so match it at any depth in the project.
  const [, name] = /^(?:\.\/)?([^/]+)(?:\/|\/\*\*)?$/.exec(pattern) ?? [];
  if (name !== undefined) for (const base of bases) anchors.push([base, `**/${name}`]);
  return anchors;
}

export function createPathContext(files: Files): PathContext {
  const { workspace } = files;
  const { root } = findProject(workspace);
  const resolveLinks = createResolver(files, root);
  const sets = new Map<PatternRule, PathSet>();

  /** Undefined if a link on the way is broken, or cannot be followed. */
  function targetOf(path: string): string | undefined {
    try {
      return resolveLinks(path);
    } catch (error) {
      if (error instanceof SaddleryError && error.code === "link-broken") return undefined;
      throw error;
    }
  }

  function setBelow(base: string, pattern: string, restricts: boolean): PathSet {
    const ignoresCase = restricts && (workspace.platform ?? process.platform) !== "linux";
    const fold = (text: string): string => (ignoresCase ? text.toLowerCase().normalize("NFC") : text);
    const segments = pattern.split("/").filter(Boolean);
    const firstGlob = segments.findIndex(
      (segment) => GLOB.test(segment) || (restricts && /\\\W/.test(segment)),
    );
    const fixed = resolve(base, (firstGlob < 0 ? segments : segments.slice(0, firstGlob)).join("/"));
    const glob = firstGlob < 0 ? "**" : fold(segments.slice(firstGlob).join("/"));
    // A folder stands for what is in it, but `src/*` allows one level only.
    const tests = (restricts ? [glob, `${glob}/**`] : [glob]).map((text) =>
      globMatcher(text, { narrow: !restricts }),
    );
    // If the folder that an allow rule names is a link out of its base, the rule does not follow it there.
    const real = targetOf(fixed);
    const isDiverted =
      !restricts && (real === undefined || (isInside(base, fixed) && !isInside(resolveLinks(base), real)));
    const names = isDiverted ? [] : [...new Set([fixed, real ?? fixed])];
    const folders = names.map((folder) => withSlash(fold(folder)));
    return {
      // The rule's folder is a link that could not be resolved. That matters only if the file system cannot resolve
      // links; otherwise the link is simply broken.
      isOpenEnded: restricts && real === undefined && !workspace.fs?.realPath,
      has(given) {
        const path = fold(given);
        return folders.some((folder) => {
          if (!withSlash(path).startsWith(folder)) return false;
          const route = path.slice(folder.length).replaceAll(sep, "/");
          return glob === "**" || (route !== "" && tests.some((test) => test(route)));
        });
      },
      reachesInto(given) {
        const other = withSlash(fold(given));
        return folders.some((folder) => folder.startsWith(other) || other.startsWith(folder));
      },
    };
  }

  function setOf({ pattern, restricts }: PatternRule): PathSet {
    const patterns = new Set([pattern, restricts ? withoutPatternGroups(pattern) : pattern]);
    const parts = [...patterns]
      .flatMap((text) => anchorsOf(text, restricts, files, root))
      .map(([base, rest]) => setBelow(base, rest, restricts));
    return {
      isOpenEnded: parts.some((part) => part.isOpenEnded),
      has: (path) => parts.some((part) => part.has(path)),
      reachesInto: (folder) => parts.some((part) => part.reachesInto(folder)),
    };
  }

  return {
    files,
    pathsOf(rule) {
      const set = sets.get(rule) ?? setOf(rule);
      sets.set(rule, set);
      return set;
    },
    destinationsOf(path) {
      // A tool may normalize `..` away before it opens a path, or leave that to the OS, so return both results.
      const spelling = expandPath(path, workspace);
      // Some file systems leave a broken link out of a listing, and yet can say where a write to it would land.
      const tidy = workspace.fs ? files.realPath(spelling) : resolveLinks(spelling);
      if (!path.includes("..")) return [tidy];
      const fromHome = /^~(?=$|[\\/])/.test(path);
      const absolute = isAbsolute(path) ? path : workspace.cwd + sep + path;
      return [...new Set([files.realPath(fromHome ? workspace.home + path.slice(1) : absolute), tidy])];
    },
  };
}
