// Applies `Read` and `Edit` rules to the indirect ways of reaching a path: searches and shell commands.
import { isAbsolute, join, relative, sep } from "node:path";
import { globMatcher } from "@saddlery/contracts/glob";
import { expandPath, type Files, type FolderEntry } from "@saddlery/workspace";
import { type FileUse, filesOf } from "../shell/files.js";
import type { ShellLine } from "../shell/read.js";
import { isLiteral, literalWord } from "../shell/words.js";
import { type Match, strongest } from "./judge.js";
import { isPathSized, judgePaths } from "./judge-paths.js";
import type { PathContext } from "./path-rules.js";
import type { PatternRule } from "./rule.js";

export type Matcher = (rule: PatternRule) => Match;

const MAX_ENTRIES = 20_000;
const MAX_FOLDER_CHANGES = 4;
const MAX_FILES = 1000;
/** Folders that are not walked: they are too large to list for each call, and hold third-party files. */
const NOT_ENTERED = ["node_modules", ".git"];

/** Lists a folder. A file counts as empty, and so does an unreadable local folder, which no tool can enter either. */
function entriesOf(files: Files, folder: string): FolderEntry[] {
  try {
    return files.list(folder) ?? [];
  } catch (error) {
    if (files.workspace.fs && files.stat(folder)?.type === "directory") throw error;
    return [];
  }
}

/** Lists what lies below folders, within one limit for all of them. Past the limit it gives undefined. */
function createLister(files: Files): (folder: string, maxDepth: number) => string[] | undefined {
  const lists = new Map<string, string[]>();
  let entriesLeft = MAX_ENTRIES;
  return (top, maxDepth) => {
    const key = `${maxDepth}:${top}`;
    const known = lists.get(key);
    if (known) return known;
    const paths: string[] = [];
    const waiting = [{ folder: top, depth: 1 }];
    for (const { folder, depth } of waiting) {
      if (entriesLeft < 0) return undefined;
      const entries = entriesOf(files, folder);
      entriesLeft -= entries.length;
      for (const entry of entries) {
        const path = join(folder, entry.name);
        paths.push(path);
        if (entry.type === "directory" && depth < maxDepth && !NOT_ENTERED.includes(entry.name))
          waiting.push({ folder: path, depth: depth + 1 });
      }
    }
    lists.set(key, paths);
    return paths;
  };
}

/** Whether a search of these folders would come upon a path that a rule covers. */
export function matchSearch(
  paths: string[],
  context: PathContext,
  list = createLister(context.files),
): Matcher {
  const folders = paths.filter(isPathSized).flatMap(context.destinationsOf);
  return (rule) => {
    const set = context.pathsOf(rule);
    const isReached = (folder: string): boolean =>
      set.reachesInto(folder) && (list(folder, Number.POSITIVE_INFINITY)?.some(set.has) ?? true);
    return (set.isOpenEnded || folders.some(isReached)) && "perhaps";
  };
}

/** The paths that a shell's glob stands for now, or undefined if that cannot be told. */
function expandGlob(
  glob: string,
  context: PathContext,
  list: ReturnType<typeof createLister>,
): string[] | undefined {
  const segments = expandPath(glob, context.files.workspace).split(sep);
  const first = segments.findIndex((segment) => /[*?[]/.test(segment));
  if (first < 0 || glob.includes("..")) return undefined;
  const folder = segments.slice(0, first).join(sep) + sep;
  const wanted = segments.slice(first);
  const matches = globMatcher(wanted.join("/"));
  return list(folder, wanted.length)?.filter((path) => {
    const names = relative(folder, path).split(sep);
    // In a shell, only a dot matches a leading dot.
    const isHidden = names.some((name, index) => name.startsWith(".") && !wanted[index]?.startsWith("."));
    return !isHidden && matches(names.join("/"));
  });
}

/**
 * Whether a command line reads or writes a path that a `Read` rule covers, or writes one that an `Edit` rule does.
 * `startFolders` are those that the call may run it in.
 */
export function matchShellFiles(line: ShellLine, startFolders: string[], context: PathContext): Matcher {
  const { files, folders: entered } = filesOf(line);
  const folders = [...startFolders.map(literalWord), ...entered];
  if (files.length > MAX_FILES) return () => "perhaps";
  const list = createLister(context.files);
  const isFolderKnown =
    folders.length <= MAX_FOLDER_CHANGES && folders.every((word) => isLiteral(word) && word.value !== "-");
  const from = (base: string, path: string): string =>
    base === "" || isAbsolute(path) || path.startsWith("~") ? path : base + sep + path;
  // A `cd` may fail or run in a subshell, so resolve relative paths against every combination of the `cd`s.
  const bases = [""];
  for (const { value } of folders.slice(0, MAX_FOLDER_CHANGES))
    bases.push(...bases.map((base) => from(base, value)));

  function matcherOf({ word, reads, writes, isRecursive }: FileUse): Matcher {
    // Any argument could be a file, but one that is unknown until run time counts only if the program surely opens it.
    const isOpened = reads === true || writes === true;
    const unknown: Matcher = () => isOpened && "perhaps";
    // `~name` and `~+` are folders that only the shell knows.
    if (word.kind === "quoted" || word.kind === "split" || /^~[^/]/.test(word.text)) return unknown;
    if (!isPathSized(word.value)) return unknown;
    let paths = [...new Set(bases.map((base) => from(base, word.value)))];
    if (word.kind === "glob") {
      const expansions = paths.map((glob) => expandGlob(glob, context, list));
      if (expansions.includes(undefined)) return unknown;
      paths = expansions.flatMap((found) => found ?? []);
    }
    // In `npm run build`, a bare word is no path unless there is such a file.
    if (!isOpened && !/[./]/.test(word.value))
      paths = paths.filter((path) => context.files.typeOf(expandPath(path, context.files.workspace)));
    const matchers = [judgePaths(paths, context).meets];
    if (isRecursive) matchers.push(matchSearch(paths, context, list));
    if (!isFolderKnown) matchers.push(unknown);
    return (rule) => strongest(matchers.map((matcher) => matcher(rule)));
  }

  const uses = files.map((use) => ({ ...use, matches: matcherOf(use) }));
  return (rule) => {
    const matches = uses.map(({ reads, writes, matches }): Match => {
      const access = rule.name.toLowerCase() === "read" ? strongest([reads, writes]) : writes;
      const match = access && matches(rule);
      return match === true ? access : match;
    });
    return strongest([line.uncertainty !== undefined && "perhaps", ...matches]);
  };
}
