// Sends requests to a `FileSystem`: side by side within its bound, and each within its time.
import { sep } from "node:path";
import { abortable, type FileSystem, SaddleryError } from "@saddlery/contracts";
import { systemCode } from "./read.js";

const MAX_CONCURRENCY = 64;
const TIMEOUT_MS = 10_000;

/** One call of a file system's method. */
export type Request<T> = (path: string, signal: AbortSignal) => Promise<T>;

interface Slots {
  used: number;
  waiting: Set<() => void>;
}

/** The bound belongs to the file system, however many loaders read from it. */
const slotsByFileSystem = new WeakMap<FileSystem, Slots>();

async function inSlot<T>(fs: FileSystem, work: () => Promise<T>): Promise<T> {
  const slots = slotsByFileSystem.get(fs) ?? { used: 0, waiting: new Set() };
  slotsByFileSystem.set(fs, slots);
  if (slots.used < Math.max(1, fs.maxConcurrency ?? MAX_CONCURRENCY)) slots.used++;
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

/** On Windows, `node:path` has added a drive and backslashes. */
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
  // A longer delay than this would make the timer fire at once.
  const timer = setTimeout(timeOut, Math.min(timeoutMs, 2 ** 31 - 1));
  const signal = outer ? AbortSignal.any([outer, controller.signal]) : controller.signal;
  try {
    return await abortable(Promise.resolve(request(portablePath(path), signal)), signal);
  } finally {
    clearTimeout(timer);
  }
}

export const isTimeout = (error: unknown): boolean => systemCode(error) === "read-timeout";

/** Resolves with undefined if the request fails because there is nothing at that path. */
export function send<T>(
  fs: FileSystem,
  path: string,
  request: Request<T>,
  signal: AbortSignal | undefined,
): Promise<T | undefined> {
  return inSlot(fs, async () => {
    try {
      return await inTime(fs, path, request, signal);
    } catch (error) {
      if (systemCode(error) === "ENOENT") return undefined;
      if (isTimeout(error)) throw error;
      // Each file system has an error of its own for a missing path, so `stat` decides.
      const stat = await inTime(fs, path, (at, own) => fs.stat(at, { signal: own }), signal);
      if (stat) throw error;
      return undefined;
    }
  });
}
