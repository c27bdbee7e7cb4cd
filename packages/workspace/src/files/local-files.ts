// The driver for the local disk. It reads synchronously, since for small files that is several times faster.
import {
  closeSync,
  constants,
  type Dirent,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { compareText, type FileStat, type Workspace } from "@saddlery/contracts";
import { realPath } from "../paths/paths.js";
import type { Files, FolderEntry } from "./files.js";
import { readBytes, readText, START_BYTES, systemCode, unlistable } from "./read.js";

const NOTHING = new Uint8Array();

function typeOfEntry(entry: Dirent | Stats): FolderEntry["type"] {
  if (entry.isDirectory()) return "directory";
  if (entry.isFile()) return "file";
  return entry.isSymbolicLink() ? "link" : "other";
}

/** A path that cannot be looked at, as through a loop of links, counts as missing. */
function statOrNothing(look: typeof statSync, path: string): Stats | undefined {
  try {
    return look(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function stat(path: string): FileStat | undefined {
  const stats = statOrNothing(statSync, path);
  if (!stats?.isFile() && !stats?.isDirectory()) return undefined;
  return { type: stats.isFile() ? "file" : "directory", size: stats.size };
}

function typeOf(path: string): FolderEntry["type"] | undefined {
  const stats = statOrNothing(lstatSync, path);
  return stats && typeOfEntry(stats);
}

function list(path: string): FolderEntry[] | undefined {
  try {
    return readdirSync(path, { withFileTypes: true })
      .map((entry) => ({ name: entry.name, type: typeOfEntry(entry) }))
      .sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    // ENOTDIR counts as missing when an ancestor is a file, as `.claude` can be.
    if (systemCode(error) === "ENOENT" || (systemCode(error) === "ENOTDIR" && !typeOf(path)))
      return undefined;
    throw unlistable(error);
  }
}

/** Identifies a file by device and inode, so that hard links count as one file. */
function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return ino === 0n ? realPath(path) : `${dev}:${ino}`;
  } catch {
    return path;
  }
}

/** Discovery's hot path: one small read for each skill, into one buffer. */
function readStart(buffer: Uint8Array, path: string, maxBytes: number): Uint8Array | undefined {
  let descriptor: number;
  try {
    // Windows has no O_NOFOLLOW.
    if (!constants.O_NOFOLLOW && lstatSync(path).isSymbolicLink()) return undefined;
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  } catch {
    return undefined;
  }
  try {
    const length = readSync(descriptor, buffer, 0, START_BYTES, 0);
    const mayBeTooLarge = length === START_BYTES || length > maxBytes;
    // Check the size by reading one byte at offset `maxBytes`, into the buffer's spare last byte.
    const isTooLarge = mayBeTooLarge && readSync(descriptor, buffer, START_BYTES, 1, maxBytes) > 0;
    return isTooLarge ? NOTHING : buffer.subarray(0, length);
  } catch {
    return NOTHING;
  } finally {
    closeSync(descriptor);
  }
}

export function localFiles(workspace: Workspace): Files {
  let buffer: Uint8Array | undefined;
  return {
    workspace,
    stat,
    typeOf,
    list,
    realPath,
    identityOf,
    readBytes,
    readText,
    readStart(path, maxBytes) {
      buffer ??= new Uint8Array(START_BYTES + 1);
      return readStart(buffer, path, maxBytes);
    },
    isProvisional: () => false,
  };
}
