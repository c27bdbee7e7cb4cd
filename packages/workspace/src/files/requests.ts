// Sends requests to a `FileSystem`, within its concurrency limit and with a timeout for each.

import { sep } from "node:path";
import { abortable, type FileSystem, SaddleryError, type Workspace } from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import { systemCode } from "./read.js";

const MAX_CONCURRENCY = 64;
const TIMEOUT_MS = 10_000;

/** One call of a file system's method. */
export type Request<T> = (path: string, signal: AbortSignal) => Promise<T>;

interface Slots {
  used: number;
  waiting: Set<() => void>;
}

/** Sends requests to one file system. Each resolves with undefined if there is nothing at its path. */
export type Send = <T>(path: string, request: Request<T>) => Promise<T | undefined>;

/** All loaders that read from one file system share its concurrency limit. */
const slotsByFileSystem = new WeakMap<FileSystem, Slots>();

export const concurrencyOf = (fs: FileSystem): number => Math.max(1, fs.maxConcurrency ?? MAX_CONCURRENCY);

/**
 * Returns a file system's shared slots. On Cloudflare Workers each reader gets its own, since workerd cancels a request
 * that awaits another request's promise.
 */
function slotsOf(fs: FileSystem): Slots {
  const { navigator } = globalThis as { navigator?: { userAgent?: string } };
  const slots = slotsByFileSystem.get(fs) ?? { used: 0, waiting: new Set() };
  if (navigator?.userAgent !== "Cloudflare-Workers") slotsByFileSystem.set(fs, slots);
  return slots;
}

async function inSlot<T>(slots: Slots, limit: number, work: () => Promise<T>): Promise<T> {
  if (slots.used < limit) slots.used++;
  else await new Promise<void>((resolve) => slots.waiting.add(resolve));
  try {
    return await work();
  } finally {
    // A slot passes straight to whoever has waited longest.
    const [next] = slots.waiting;
    if (next) {
      slots.waiting.delete(next);
      next();
    } else slots.used--;
  }
}

/** Removes the drive letter and backslashes that `node:path` adds on Windows. */
const portablePath = (path: string): string =>
  sep === "/" ? path : path.replace(/^[A-Za-z]:/, "").replaceAll(sep, "/");

async function inTime<T>(fs: FileSystem, path: string, request: Request<T>, outer?: AbortSignal): Promise<T> {
  outer?.throwIfAborted();
  const { timeoutMs = TIMEOUT_MS } = fs;
  const controller = new AbortController();
  const timeOut = (): void => {
    const message = `The file system "${fs.name}" did not answer for ${path} within ${timeoutMs} ms (timeoutMs).`;
    controller.abort(new SaddleryError("read-timeout", message));
  };
  const timer = setTimeout(timeOut, capDelay(timeoutMs));
  const signal = outer ? AbortSignal.any([outer, controller.signal]) : controller.signal;
  try {
    return await abortable(Promise.resolve(request(portablePath(path), signal)), signal);
  } finally {
    clearTimeout(timer);
  }
}

export const isTimeout = (error: unknown): boolean => systemCode(error) === "read-timeout";

/** Whether a diagnostic or an error says that a workspace's `fs` or `store` gave no answer, so that trying again may help. */
export function isTransient({ code }: { code: string }, { fs }: Workspace): boolean {
  if (code === "store-timeout" || code === "store-failed") return true;
  return fs !== undefined && ["read-timeout", "file-unreadable", "folder-unreadable"].includes(code);
}

export function createSender(fs: FileSystem, signal: AbortSignal | undefined): Send {
  const slots = slotsOf(fs);
  return (path, request) =>
    inSlot(slots, concurrencyOf(fs), async () => {
      try {
        return await inTime(fs, path, request, signal);
      } catch (error) {
        if (systemCode(error) === "ENOENT") return undefined;
        if (isTimeout(error)) throw error;
        // File systems report a missing path with different errors, so use `stat` to find out whether it exists.
        const stat = await inTime(fs, path, (at, own) => fs.stat(at, { signal: own }), signal);
        if (stat) throw error;
        return undefined;
      }
    });
}
