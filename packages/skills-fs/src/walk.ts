import { basename, dirname, sep } from "node:path";
import type { SkillLayout } from "@saddlery/clients";
import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { type Files, type FolderEntry, isInside } from "@saddlery/workspace";
import type { HeadReader } from "./head.js";
import type { FoundPolicy } from "./switches/policy-file.js";

/** A file that should hold a skill. */
export interface Found {
  path: string;
  realPath: string;
  /** Undefined for a flat file, which shares its folder. */
  folder?: string;
  /** True if the skill's folder is the search root, so that other skills may lie below it. */
  holdsSkills?: boolean;
  /** Its place below the root, such as `food:jam`. */
  id: string;
  /** Its header, if that was read on the way. */
  head?: string;
  policy?: FoundPolicy;
  /** The path from the project to the sub-folder whose skill it is, such as `apps/web`. */
  subfolder?: string;
}

interface Folder {
  path: string;
  real: string;
  id: string;
  depth: number;
  /** A root can be a skill itself, and then its other Markdown files are that skill's. */
  isSkill?: boolean;
  /** True if this folder is inside a skill's folder, where most files belong to that skill. */
  isInSkill?: boolean;
}

/** After this many files, the event loop gets a turn. */
export const BATCH_SIZE = 512;
const SKILL_FILE = `${sep}SKILL.md`;

/** What every walk is told. */
export interface Traversal {
  files: Files;
  maxDepth: number;
  maxEntries: number;
  report(diagnostic: Diagnostic): void;
  /** Called for each folder before it is read. */
  onFolder?(path: string): void;
}

export interface WalkOptions
  extends Traversal,
    Pick<SkillLayout, "exactFileName" | "skipsDotFolders" | "searchesSkillFolders"> {
  flat: boolean;
  /** Ignore the links that leave the root. */
  confined: boolean;
  /** Names directly in the root to pass over. */
  exclude: readonly string[];
  readHead: HeadReader;
  /** Called for a folder directly in the root that has no skill anywhere in it. */
  onFolderWithoutSkills(path: string): void;
}

export const isSkillFile = (name: string): boolean => name.length === 8 && name.toLowerCase() === "skill.md";

/** Folders that an import uses while it works. */
export const STAGING_PREFIX = ".saddlery-";

const NOT_A_SKILL = /^(readme|license|licence|changelog|contributing|agents|claude)\b.*\.md$/i;
const isSkipped = (name: string): boolean =>
  name === "node_modules" || name === ".git" || name.startsWith(STAGING_PREFIX);

/** A folder's entries by name. A missing folder is empty. */
export function entriesOf(files: Files, folder: string, report: Traversal["report"]): FolderEntry[] {
  try {
    return files.list(folder) ?? [];
  } catch (error) {
    report(failureAt(folder, error));
    return [];
  }
}

export function failureAt(path: string, error: unknown): Diagnostic {
  const code = error instanceof SaddleryError ? error.code : "file-unreadable";
  return { code, severity: "error", path, message: errorMessage(error) };
}

export function entryLimit(root: string, maxEntries: number): Diagnostic {
  const message = `The search stopped at the limit of ${maxEntries} entries, so skills may be missing. Raise maxEntries.`;
  return { code: "entry-limit", severity: "warning", path: root, message };
}

/** Finds the skill files below a root, in sorted order. It looks inside a skill's own folder only if told to. */
export function* walk(root: string, options: WalkOptions): Generator<Found[]> {
  const { files, maxDepth, maxEntries, report } = options;
  const realRoot = files.realPath(root);
  const visited = new Set<string>();
  const batch: Found[] = [];
  let entriesSeen = 0;
  let filesFound = 0;

  const warn = (code: string, path: string, message: string): undefined =>
    void report({ code, severity: "warning", path, message });

  const passOver = (path: string, message: string): undefined =>
    void report({ code: "skill-passed-over", severity: "info", path, message });

  function followLink(path: string): { real: string; isFolder: boolean } | undefined {
    try {
      const real = files.realPath(path);
      const target = files.typeOf(real);
      if (target === undefined || target === "link")
        return warn("link-broken", path, "This link leads nowhere. Mend or remove it.");
      if (options.confined && !isInside(realRoot, real))
        return warn("link-outside", path, `This link leaves ${root}, so it is ignored.`);
      if (target !== "directory") options.onFolder?.(dirname(real));
      return { real, isFolder: target === "directory" };
    } catch (error) {
      const { code, message } = failureAt(path, error);
      return warn(code, path, message);
    }
  }

  function addFile(entry: FolderEntry, parent: Folder, id: string): void {
    const path = parent.path + sep + entry.name;
    const real = entry.type === "link" ? followLink(path)?.real : parent.real + sep + entry.name;
    const folder = isSkillFile(entry.name) ? parent.path : undefined;
    filesFound++;
    if (real === undefined) return;
    batch.push({
      path,
      realPath: real,
      id,
      head: options.readHead(real),
      folder,
      holdsSkills: parent.depth === 0,
    });
  }

  /** Takes in one entry. Returns the folder to search next, if it is one and holds no SKILL.md. */
  function visit(entry: FolderEntry, parent: Folder): Folder | undefined {
    const { name } = entry;
    const { depth } = parent;
    if (isSkipped(name) || (depth === 0 && options.exclude.includes(name))) return undefined;
    const path = parent.path + sep + name;
    const id = parent.id ? `${parent.id}:${name}` : name;
    let real = parent.real === parent.path ? path : parent.real + sep + name;
    if (entry.type !== "directory") {
      if (/\.md$/i.test(name)) {
        visitMarkdown(entry, parent, id.slice(0, -3));
        return undefined;
      }
      const link = entry.type === "link" ? followLink(path) : undefined;
      if (!link?.isFolder) return undefined;
      real = link.real;
      if (isInside(real, parent.real))
        return warn("link-cycle", path, "This link leads back to a folder above it, so it is not followed.");
    }
    const isInSkill = parent.isInSkill || (parent.isSkill && depth > 0);
    const isHidden = options.skipsDotFolders && name.startsWith(".");
    if (isInSkill && (isHidden || depth >= maxDepth)) return undefined;
    if (isHidden)
      return passOver(path, "This client does not look in a folder whose name starts with a dot.");
    if (depth >= maxDepth)
      return warn(
        "depth-limit",
        path,
        `This folder is deeper than the limit of ${maxDepth}, so it is not searched.`,
      );
    options.onFolder?.(path);
    const file = path + SKILL_FILE;
    const head = options.searchesSkillFolders ? undefined : options.readHead(file);
    if (head === undefined)
      return visited.has(real) ? undefined : { path, real, id, depth: depth + 1, isInSkill };
    filesFound++;
    batch.push({ path: file, realPath: real === path ? file : real + SKILL_FILE, id, head, folder: path });
    return undefined;
  }

  function visitMarkdown(entry: FolderEntry, parent: Folder, id: string): void {
    if (parent.isSkill || parent.isInSkill || NOT_A_SKILL.test(entry.name)) return;
    if (options.flat) addFile(entry, parent, id);
    else if (parent.depth === 0) {
      const message = `Here a skill needs a folder of its own: move this file to ${id}/SKILL.md.`;
      report({ code: "skill-loose-file", severity: "info", path: parent.path + sep + entry.name, message });
    }
  }

  function* search(folder: Folder): Generator<Found[]> {
    const entries = entriesOf(files, folder.path, report);
    const written = entries.find(({ name }) => isSkillFile(name));
    const isMisspelt = options.exactFileName && written?.name !== "SKILL.md";
    if (written && isMisspelt)
      passOver(folder.path + sep + written.name, "This client reads only SKILL.md, in capitals. Rename it.");
    const own = isMisspelt ? undefined : written;
    if (own) addFile(own, folder, folder.id || basename(folder.path));
    if (own && folder.depth > 0 && !options.searchesSkillFolders) return;
    folder.isSkill = own !== undefined;
    visited.add(folder.real);
    for (const entry of entries) {
      entriesSeen++;
      if (entriesSeen > maxEntries) return;
      if (batch.length >= BATCH_SIZE) yield batch.splice(0);
      const next = visit(entry, folder);
      if (!next) continue;
      const before = filesFound;
      yield* search(next);
      if (folder.depth === 0 && !own && filesFound === before) options.onFolderWithoutSkills(next.path);
    }
  }

  options.onFolder?.(root);
  yield* search({ path: root, real: realRoot, id: "", depth: 0 });
  if (batch.length > 0) yield batch;
  if (entriesSeen > maxEntries) report(entryLimit(root, maxEntries));
}
