// A lock is a folder that holds one file, named for its owner. It is put in place whole by a rename, and
// broken by deleting that very file, so two waiters that both find it stale cannot both take it. The
// usual lock libraries have that race, and install signal handlers when imported.
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { systemCode } from "../files/read.js";
import { hasExited, isUntouchedFor, makeFolder, removeLeftovers } from "./leftovers.js";

const HEARTBEAT_MS = 2000;
/** A lock expires after this long without a heartbeat. That covers an owner on another machine, or a reused pid. */
const STALE_MS = 30_000;
/** An owner's name: its process id, its machine, and a random part. */
const OWNER = /^\d+\.[\w-]*\.\w+$/;

/** How a lock is taken. */
export interface LockOptions {
  /** How long to wait for it. Default: 60,000. */
  lockTimeoutMs?: number;
  /** The mode of the folders that have to be made for it. Default: as the umask says. */
  folderMode?: number;
  signal?: AbortSignal;
}

const machine = (): string => hostname().replace(/[^\w-]/g, "_");

/** `trace` is the file or folder whose time shows when the owner was last alive. */
function isAbandoned(owner: string, trace: string): boolean {
  const [pid, host] = owner.split(".");
  return (host === machine() && hasExited(Number(pid))) || isUntouchedFor(trace, STALE_MS);
}

function release(lock: string, owner: string | undefined): void {
  if (owner) rmSync(join(lock, owner), { force: true });
  try {
    rmdirSync(lock);
  } catch {
    // Another caller has taken or removed the lock by now.
  }
}

function tryAcquire(lock: string, owner: string): boolean {
  // Breaking a lock deletes a file in it, so a link in its place must never be followed.
  if (lstatSync(lock, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new Error(`${lock} is a link, not a lock; remove it`);
  try {
    const [holder] = readdirSync(lock);
    if (holder && !isAbandoned(holder, join(lock, holder))) return false;
    release(lock, holder);
  } catch (error) {
    if (systemCode(error) !== "ENOENT") throw error;
  }
  const draft = `${lock}.${owner}`;
  try {
    mkdirSync(draft);
    writeFileSync(join(draft, owner), "");
    renameSync(draft, lock);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // ENOENT: the last holder has just removed the empty folder that it made for the lock.
    if (["ENOTEMPTY", "EEXIST", "EPERM", "ENOENT"].includes(systemCode(error) ?? "")) return false;
    throw error;
  }
}

/**
 * Runs `work` while no other caller, in any process, holds the lock of `path`. Not re-entrant. The folder
 * of `path` is made if it is missing, and removed again if `work` leaves it empty.
 */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  options: LockOptions = {},
): Promise<T> {
  const { lockTimeoutMs = 60_000, folderMode, signal } = options;
  const lock = `${path}.saddlery-lock`;
  const owner = `${process.pid}.${machine()}.${Math.random().toString(36).slice(2)}`;
  const deadline = Date.now() + lockTimeoutMs;
  const folderRemovers: (() => void)[] = [];
  const removeEmptyFolders = (): void => {
    for (const remove of folderRemovers) remove();
  };
  for (let wait = 2; ; wait = Math.min(wait * 2, 100)) {
    signal?.throwIfAborted();
    try {
      folderRemovers.push(makeFolder(dirname(path), folderMode));
      if (tryAcquire(lock, owner)) break;
    } catch (cause) {
      removeEmptyFolders();
      throw new SaddleryError("file-unwritable", `Cannot write beside ${path}: ${errorMessage(cause)}.`, {
        cause,
      });
    }
    if (Date.now() > deadline) {
      throw new SaddleryError(
        "file-locked",
        `Another process is editing ${path}. Try again, or remove ${lock} if none is.`,
      );
    }
    await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random())));
  }
  removeLeftovers(lock, (suffix, draft) => OWNER.test(suffix) && isAbandoned(suffix, draft));
  const heartbeat = setInterval(() => {
    try {
      utimesSync(join(lock, owner), new Date(), new Date());
    } catch {
      // The folder was removed under us, which the work itself will report.
    }
  }, HEARTBEAT_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    release(lock, owner);
    removeEmptyFolders();
  }
}
