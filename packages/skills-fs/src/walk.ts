import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { compareText, type Diagnostic, errorMessage } from "@saddlery/contracts";
import { isInside, realPath, systemCode } from "@saddlery/workspace";
import type { HeadReader } from "./head.js";

/** A file that should hold a skill. */
export interface Found {
  path: string;
  realPath: string;
  /** Undefined for a flat file, which shares its folder. */
  folder?: string;
  /** Its place below the root, such as `food:jam`. */
  id: string;
  /** Its header, if that was read on the way. */
  head?: string;
}

/** What every walk is told. */
export interface Traversal {
  maxDepth: number;
  maxEntries: number;
  report(diagnostic: Diagnostic): void;
  /** Called for each folder before it is read. */
  onFolder?(path: string): void;
}

export interface WalkOptions extends Traversal {
  flat: boolean;
  /** Ignore the links that leave the root. */
  confined: boolean;
  /** Names directly in the root to pass over. */
  exclude: readonly string[];
  readHead: HeadReader;
  /** Called for a folder directly in the root that has no skill anywhere in it. */
  onBarren(path: string): void;
}

export const isSkillFile = (name: string): boolean => name.toLowerCase() === "skill.md";

/** Folders that an import uses while it works. */
export const STAGING_PREFIX = ".saddlery-";

const NOT_A_SKILL = /^(readme|license|licence|changelog|contributing|agents|claude)\b.*\.md$/i;
const isSkipped = (name: string): boolean =>
  name === "node_modules" || name === ".git" || name.startsWith(STAGING_PREFIX);

/** A folder's entries by name. A missing folder is empty. */
export function entriesOf(folder: string, report: Traversal["report"]): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    if (systemCode(error) !== "ENOENT") {
      report({
        code: "folder-unreadable",
        severity: "error",
        path: folder,
        message: `Cannot list this folder: ${errorMessage(error)}`,
      });
    }
    return [];
  }
}

export function entryLimit(root: string, maxEntries: number): Diagnostic {
  const message = `The search stopped at the limit of ${maxEntries} entries, so skills may be missing. Raise maxEntries.`;
  return { code: "entry-limit", severity: "warning", path: root, message };
}

/** Finds the skill files below a root, in sorted order. It never looks inside a skill's own folder. */
export function* walk(root: string, options: WalkOptions): Generator<Found> {
  const { maxDepth, maxEntries, report } = options;
  const realRoot = realPath(root);
  const visited = new Set<string>();
  let entriesSeen = 0;
  let filesFound = 0;

  const warn = (code: string, path: string, message: string): undefined =>
    void report({ code, severity: "warning", path, message });

  function followLink(path: string): { real: string; isFolder: boolean } | undefined {
    try {
      const real = realpathSync.native(path);
      if (options.confined && !isInside(realRoot, real))
        return warn("link-outside", path, `This link leaves ${root}, so it is ignored.`);
      const isFolder = statSync(real).isDirectory();
      if (!isFolder) options.onFolder?.(dirname(real));
      return { real, isFolder };
    } catch (error) {
      return warn("link-broken", path, `This link leads nowhere (${systemCode(error)}). Mend or remove it.`);
    }
  }

  function fileAt(entry: Dirent, folder: string, realFolder: string, id: string): Found | undefined {
    const path = folder + sep + entry.name;
    const real = entry.isSymbolicLink() ? followLink(path)?.real : realFolder + sep + entry.name;
    filesFound++;
    if (real === undefined) return undefined;
    return {
      path,
      realPath: real,
      id,
      head: options.readHead(real),
      ...(isSkillFile(entry.name) && { folder }),
    };
  }

  function* search(folder: string, realFolder: string, id: string, depth: number): Generator<Found> {
    const entries = entriesOf(folder, report);
    const own = entries.find(({ name }) => isSkillFile(name));
    const found = own && fileAt(own, folder, realFolder, id || basename(folder));
    if (found) yield found;
    if (own && depth > 0) return;
    visited.add(realFolder);

    for (const entry of entries) {
      const { name } = entry;
      if (++entriesSeen > maxEntries) return;
      if (entry === own || isSkipped(name) || (depth === 0 && options.exclude.includes(name))) continue;
      const path = folder + sep + name;
      const childId = id ? `${id}:${name}` : name;
      if (!entry.isDirectory() && /\.md$/i.test(name)) {
        if (own || NOT_A_SKILL.test(name)) continue;
        const flat = options.flat && fileAt(entry, folder, realFolder, childId.slice(0, -3));
        if (flat) yield flat;
        else if (!options.flat && depth === 0) {
          report({
            code: "skill-loose-file",
            severity: "info",
            path,
            message: `Here a skill needs a folder of its own: move this file to ${name.slice(0, -3)}/SKILL.md.`,
          });
        }
        continue;
      }
      const link = entry.isSymbolicLink() ? followLink(path) : undefined;
      if (!(link ? link.isFolder : entry.isDirectory())) continue;
      const real = link?.real ?? realFolder + sep + name;
      if (link && isInside(real, realFolder))
        warn("link-cycle", path, "This link leads back to a folder above it, so it is not followed.");
      else if (depth >= maxDepth)
        warn(
          "depth-limit",
          path,
          `This folder is deeper than the limit of ${maxDepth}, so it is not searched.`,
        );
      else if (!visited.has(real)) {
        options.onFolder?.(path);
        const file = `${path}${sep}SKILL.md`;
        const head = options.readHead(file);
        const before = filesFound;
        if (head === undefined) yield* search(path, real, childId, depth + 1);
        else {
          filesFound++;
          yield {
            path: file,
            realPath: real === path ? file : `${real}${sep}SKILL.md`,
            folder: path,
            id: childId,
            head,
          };
        }
        if (depth === 0 && !own && filesFound === before) options.onBarren(path);
      }
    }
  }

  options.onFolder?.(root);
  yield* search(root, realRoot, "", 0);
  if (entriesSeen > maxEntries) report(entryLimit(root, maxEntries));
}
