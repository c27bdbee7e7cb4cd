// Every source is read as a list of files, and `readContent` is the one way from there to what is installed.
import { posix } from "node:path";
import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { skillFilePath } from "@saddlery/skills-core";
import type { Content } from "../content.js";
import { fileCounter, type Limits } from "../limits.js";
import { isPlainPath, tidyPath } from "../names.js";
import type { InstallKind } from "../types.js";

export interface TreeEntry {
  /** From the tree's top, with `/`. */
  path: string;
  /** `other` is a submodule, a device or the like. */
  type: "file" | "link" | "other";
  size: number;
  executable: boolean;
  /** A file's bytes, or a link's target. */
  read(): Promise<Buffer>;
}

export interface Tree {
  entries: TreeEntry[];
  /** True for a folder on the local disk, which may contain unpublished secrets. */
  isLocal?: boolean;
}

const MAX_LINK_BYTES = 4096;

/**
 * Whether a file or folder is generated automatically by the OS or by Python. Such entries are not installed, and do
 * not count as edits.
 */
export const isGenerated = (name: string): boolean => name === ".DS_Store" || name === "__pycache__";

export function entryOf(path: string, bytes: Buffer, mode = 0, type: TreeEntry["type"] = "file"): TreeEntry {
  return { path, type, size: bytes.length, executable: (mode & 0o100) !== 0, read: async () => bytes };
}

/** The entries below a folder, with their paths from there. */
export function entriesBelow(entries: TreeEntry[], folder: string | undefined): TreeEntry[] {
  const prefix = folder ? `${folder}/` : "";
  return entries
    .filter(({ path }) => path.startsWith(prefix))
    .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
}

function isPrivate(path: string, kind: InstallKind): boolean {
  if (kind === "plugin" && posix.basename(path) === ".mcp.json") return false;
  try {
    skillFilePath(path);
    return false;
  } catch {
    return true;
  }
}

/** The regular files that a link stands for, under the link's own path. Links behind it are not followed. */
async function filesBehind(link: TreeEntry, files: TreeEntry[]): Promise<TreeEntry[]> {
  if (link.type !== "link" || link.size > MAX_LINK_BYTES) return [];
  const text = (await link.read()).toString();
  const target = tidyPath(posix.join(posix.dirname(link.path), text));
  if (!target || posix.isAbsolute(text) || link.path.startsWith(`${target}/`)) return [];
  return files
    .filter(({ path }) => path === target || path.startsWith(`${target}/`))
    .map((file) => ({ ...file, path: link.path + file.path.slice(target.length) }));
}

/** Throws if a path is listed twice, or as both a file and a folder. An archive allows that, but a disk does not. */
function checkDistinct(what: string, files: TreeEntry[]): void {
  // With a slash after each, a path sorts right before all that lie below it.
  const paths = files.map(({ path }) => `${path}/`).sort();
  const repeated = paths.find((path, index) => paths[index + 1]?.startsWith(path));
  if (repeated === undefined) return;
  const message = `${what} has the path ${JSON.stringify(repeated.slice(0, -1))} twice. Tell its publisher.`;
  throw new SaddleryError("source-invalid", message);
}

/**
 * Reads one folder of a tree, within the limits. A link to something inside the folder becomes a copy, and any other
 * link is left out.
 */
export async function readContent(
  tree: Tree,
  item: { kind: InstallKind; name: string; path?: string },
  limits: Limits,
  diagnostics: Diagnostic[],
): Promise<Content> {
  const what = `The ${item.kind} "${item.name}"`;
  const leaveOut = (path: string, reason: string): void => {
    const message = `${path} is left out of "${item.name}": ${reason}.`;
    diagnostics.push({ code: "file-left-out", severity: "warning", message });
  };
  const entries: TreeEntry[] = [];
  for (const entry of entriesBelow(tree.entries, item.path)) {
    if (!isPlainPath(entry.path)) {
      const message = `${what} has the unsafe path ${JSON.stringify(entry.path)}, so it is not installed.`;
      throw new SaddleryError("path-outside", message);
    }
    if (entry.path.split("/").some(isGenerated)) continue;
    if (tree.isLocal && isPrivate(entry.path, item.kind)) leaveOut(entry.path, "it may hold secrets");
    else entries.push(entry);
  }
  const regular = entries.filter(({ type }) => type === "file");
  const count = fileCounter(what, limits);
  const chosen: TreeEntry[] = [];
  for (const entry of entries) {
    const files = entry.type === "file" ? [entry] : await filesBehind(entry, regular);
    if (files.length === 0) {
      count(0);
      leaveOut(entry.path, "it is not a regular file inside that folder");
    }
    for (const file of files) {
      count(file.size);
      chosen.push(file);
    }
  }
  checkDistinct(what, chosen);
  const content: Content = [];
  for (const { path, executable, read } of chosen) content.push({ path, executable, bytes: await read() });
  return content;
}
