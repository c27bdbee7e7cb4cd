// A lock is a folder that holds one file, named for its owner. It is put in place whole by a rename, and
// broken by deleting that very file, so two waiters that both find it stale cannot both take it. The
// usual lock libraries have that race, and install signal handlers when imported.
import {
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { systemCode } from "./read.js";

const HEARTBEAT_MS = 2000;
/** Frees the lock of an owner whose process cannot be checked: on another machine, or with a reused id. */
const STALE_MS = 30_000;

/** How long to wait for a lock. */
export interface LockOptions {
  /** Default: 60,000. */
  lockTimeoutMs?: number;
  signal?: AbortSignal;
}

const machine = (): string => hostname().replace(/[^\w-]/g, "_");

function isAbandoned(lock: string, owner: string): boolean {
  const [pid, host] = owner.split(".");
  try {
    if (host === machine()) process.kill(Number(pid), 0);
  } catch (error) {
    if (systemCode(error) === "ESRCH") return true;
  }
  const stats = statSync(join(lock, owner), { throwIfNoEntry: false });
  return !stats || Date.now() - stats.mtimeMs > STALE_MS;
}

function release(lock: string, owner: string | undefined): void {
  if (owner) rmSync(join(lock, owner), { force: true });
  try {
    rmdirSync(lock);
  } catch {
    // Someone else holds it by now, or has removed it.
  }
}

function tryAcquire(lock: string, owner: string): boolean {
  try {
    const [holder] = readdirSync(lock);
    if (holder && !isAbandoned(lock, holder)) return false;
    release(lock, holder);
  } catch (error) {
    if (systemCode(error) !== "ENOENT") throw error;
  }
  const draft = `${lock}.${owner}`;
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, owner), "");
    renameSync(draft, lock);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (["ENOTEMPTY", "EEXIST", "EPERM"].includes(systemCode(error) ?? "")) return false;
    throw error;
  }
}

/** Runs `work` while no other caller, in any process, holds the lock of `path`. Not re-entrant. */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  options: LockOptions = {},
): Promise<T> {
  const { lockTimeoutMs = 60_000, signal } = options;
  const lock = `${path}.saddlery-lock`;
  const owner = `${process.pid}.${machine()}.${Math.random().toString(36).slice(2)}`;
  const deadline = Date.now() + lockTimeoutMs;
  for (let wait = 2; ; wait = Math.min(wait * 2, 100)) {
    signal?.throwIfAborted();
    try {
      mkdirSync(dirname(path), { recursive: true });
      if (tryAcquire(lock, owner)) break;
    } catch (cause) {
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
  }
}
