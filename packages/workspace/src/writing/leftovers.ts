// What a write leaves behind when it fails or is killed, and how that is cleared.
import { lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "../files/read.js";
import { isInside } from "../paths/paths.js";

/** Whether this machine is known to have no process of that id. */
export function hasExited(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return systemCode(error) === "ESRCH";
  }
}

/** Whether `path` was last modified over `ms` ago. A time far in the future counts too, or it would never expire. */
export function isUntouchedFor(path: string, ms: number): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return !stats || Math.abs(Date.now() - stats.mtimeMs) > ms;
}

/** Removes each `${path}.${suffix}` that `isAbandoned` picks. It never throws: the write matters more. */
export function removeLeftovers(
  path: string,
  isAbandoned: (suffix: string, leftover: string) => boolean,
): void {
  const prefix = `${basename(path)}.`;
  try {
    for (const name of readdirSync(dirname(path))) {
      if (!name.startsWith(prefix)) continue;
      const leftover = join(dirname(path), name);
      if (isAbandoned(name.slice(prefix.length), leftover))
        rmSync(leftover, { recursive: true, force: true });
    }
  } catch {
    // The next write tries again.
  }
}

/** Makes a folder and its parents. The function returned removes those that it made, if they are still empty. */
export function makeFolder(folder: string, mode?: number): () => void {
  const outermost = mkdirSync(folder, { recursive: true, mode });
  return () => {
    if (outermost === undefined) return;
    try {
      for (let current = folder; isInside(outermost, current); current = dirname(current)) rmdirSync(current);
    } catch {
      // The folder is not empty, so leave it.
    }
  };
}
