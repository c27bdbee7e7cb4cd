import {
  chmodSync,
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { errorMessage, SaddleryError, type Workspace } from "@saddlery/contracts";
import { decodeText } from "@saddlery/contracts/decoding";
import { readBytes } from "../files/read.js";
import { linkTarget, realPath } from "../paths/paths.js";
import { checkProjectLinks } from "../paths/project-links.js";
import { encodeLike } from "./encoding.js";
import { hasExited, isUntouchedFor, makeFolder, removeLeftovers } from "./leftovers.js";
import { type LockOptions, withLock } from "./lock.js";

const MAX_ATTEMPTS = 5;
/** What follows a file's name in the name of its draft: the writer's process id, and a random part. */
const DRAFT_SUFFIX = /^(\d+)-[a-z\d]{8,13}\.tmp$/;
/** A draft this old is removed even if its process id is alive, since the id may have been reused. */
const DRAFT_STALE_MS = 60 * 60 * 1000;

/** How a file is written. An existing file keeps its permissions unless `mode` is given. */
export interface WriteOptions {
  /** Always set this mode. */
  mode?: number;
  /** The mode of a file that did not exist. Default: as the umask says. */
  newFileMode?: number;
  /** Set this if the file may belong to a project. The write then refuses a symlink that leads out of the project. */
  project?: Workspace;
}

function isAbandonedDraft(suffix: string, draft: string): boolean {
  const pid = DRAFT_SUFFIX.exec(suffix)?.[1];
  return pid !== undefined && (hasExited(Number(pid)) || isUntouchedFor(draft, DRAFT_STALE_MS));
}

function writeTarget(path: string, { project }: WriteOptions): string {
  if (project) checkProjectLinks(path, project);
  const target = realPath(path);
  if (!existsSync(target) && linkTarget(path) !== undefined) {
    throw new SaddleryError(
      "link-broken",
      `${path} links to ${target}, which does not exist. Mend or remove the link.`,
    );
  }
  return target;
}

/** Returns false, and changes nothing, if `isCurrent` says no just before the rename. */
function replace(
  target: string,
  content: string | Uint8Array,
  options: WriteOptions,
  isCurrent = (): boolean => true,
): boolean {
  const old = existsSync(target) ? statSync(target) : undefined;
  // A rename would get past the read-only flag that someone set on purpose.
  if (old && !(old.mode & 0o222)) {
    throw new SaddleryError("file-read-only", `${target} is read-only. Make it writable, then try again.`);
  }
  const mode = options.mode ?? (old ? old.mode & 0o777 : options.newFileMode);
  const draft = `${target}.${process.pid}-${Math.random().toString(36).slice(2, 12).padEnd(10, "0")}.tmp`;
  let removeEmptyFolders: (() => void) | undefined;
  try {
    removeEmptyFolders = makeFolder(dirname(target));
    removeLeftovers(target, isAbandonedDraft);
    const descriptor = openSync(draft, "wx", mode);
    try {
      if (mode !== undefined) fchmodSync(descriptor, mode);
      if (old && process.getuid?.() === 0) fchownSync(descriptor, old.uid, old.gid);
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (!isCurrent()) return false;
    renameSync(draft, target);
    return true;
  } catch (cause) {
    throw new SaddleryError("file-unwritable", `Cannot write ${target}: ${errorMessage(cause)}.`, { cause });
  } finally {
    if (existsSync(draft)) rmSync(draft);
    removeEmptyFolders?.();
  }
}

/** Replaces a file so that a reader sees all of the old or all of the new. A link stays a link. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): void {
  replace(writeTarget(path, options), content, options);
}

/**
 * Changes a text file under a lock, atomically, keeping its encoding, mode and any link to it.
 * `change` gets undefined for a missing file and returns undefined to leave the file alone. It runs
 * again if a program that ignores our lock writes meanwhile. Resolves with whether anything was written.
 */
export async function editFile(
  path: string,
  change: (text: string | undefined) => string | undefined | Promise<string | undefined>,
  options: WriteOptions & LockOptions & { maxBytes?: number } = {},
): Promise<boolean> {
  const target = writeTarget(path, options);
  const attempt = async (attemptsLeft: number): Promise<boolean> => {
    const before = readBytes(target, options);
    const text = before && decodeText(before);
    const changed = await change(text);
    if (changed === undefined || changed === text) {
      if (before && options.mode !== undefined) chmodSync(target, options.mode);
      return false;
    }
    const isCurrent = (): boolean => {
      const now = readBytes(target, options);
      return before && now ? Buffer.compare(before, now) === 0 : before === now;
    };
    if (replace(target, before ? encodeLike(before, changed, target) : changed, options, isCurrent))
      return true;
    if (attemptsLeft > 1) return attempt(attemptsLeft - 1);
    throw new SaddleryError("file-busy", `Another program keeps changing ${path}. Close it, then try again.`);
  };
  return withLock(target, () => attempt(MAX_ATTEMPTS), options);
}
