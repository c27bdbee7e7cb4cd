// What is at the place of a skill or plugin now, and whether that is what the lock says.
import { lstatSync, readlinkSync } from "node:fs";
import { realPath } from "@saddlery/workspace";
import { type Content, executablesOf, hashOf } from "../content.js";
import type { Limits } from "../limits.js";
import { compareBytes } from "../names.js";
import { diskEntries } from "../sources/disk-tree.js";
import { realFolderOf } from "../sources/local-sources.js";
import { isLinked } from "../sources/source.js";
import type { Layout } from "./layout.js";
import type { LockEntry } from "./lock-file.js";

export type OnDisk =
  | { type: "nothing" }
  | { type: "link"; target: string }
  | { type: "folder"; content: Content; hash: string }
  /** A file, or a folder that we cannot have written: it holds links, or is over the limits. */
  | { type: "other" };

export function linkAt(path: string): string | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
}

export const isTaken = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export async function readOnDisk(place: string, limits: Limits): Promise<OnDisk> {
  const stats = lstatSync(place, { throwIfNoEntry: false });
  if (!stats) return { type: "nothing" };
  if (stats.isSymbolicLink()) return { type: "link", target: realPath(place) };
  if (!stats.isDirectory()) return { type: "other" };
  const entries = diskEntries(place);
  const size = entries.reduce((sum, entry) => sum + entry.size, 0);
  if (size > limits.maxBytes || entries.some(({ type }) => type !== "file")) return { type: "other" };
  if (entries.length === 0) return { type: "nothing" };
  const content: Content = [];
  for (const { path, executable, read } of entries) content.push({ path, executable, bytes: await read() });
  return { type: "folder", content, hash: hashOf(content) };
}

export function matches(layout: Layout, disk: OnDisk, { source, hash, executable = [] }: LockEntry): boolean {
  if (isLinked(source)) return disk.type === "link" && disk.target === realFolderOf(layout, source);
  if (disk.type !== "folder" || disk.hash !== hash) return false;
  const listed = [...new Set(executable)].sort(compareBytes);
  return process.platform === "win32" || executablesOf(disk.content).join("\0") === listed.join("\0");
}

/** Converts CRLF to LF. A file with a NUL is left alone, since git treats it as binary and does not convert it. */
function withLineFeeds(bytes: Buffer): Buffer {
  return bytes.includes(0) ? bytes : Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

/** Whether git's conversion to CRLF explains all that differs. */
export function differsByLineEndings(disk: OnDisk, { hash }: LockEntry): boolean {
  if (disk.type !== "folder" || disk.hash === hash) return false;
  return hashOf(disk.content.map((file) => ({ ...file, bytes: withLineFeeds(file.bytes) }))) === hash;
}

export const LINE_ENDINGS_ADVICE: string =
  'differs from the lock only by CRLF line endings, as git writes them on checkout. Add ".agents/** -text" to .gitattributes, then run `saddlery skills install --force`';
