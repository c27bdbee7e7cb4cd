import { type FSWatcher, statSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { type Diagnostic, errorMessage } from "@saddlery/contracts";
import { isInside } from "./paths.js";
import { systemCode } from "./read.js";

const SETTLE_MS = 50;

/** What to watch, and whom to tell. */
export interface WatchOptions {
  /** Names the folders that matter, at the start and again after each change. They need not exist yet. */
  discover(onFolder: (path: string) => void): void;
  /** Default: every change in those folders. */
  isRelevant?(path: string, event: "rename" | "change"): boolean;
  /** Called once for a burst of changes. */
  onChange(): void;
  /** Called for a folder that cannot be watched, as at the system's limit on watches. */
  onFault?(fault: Diagnostic): void;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Watches folders, each without its sub-folders. Never keeps the process alive. Returns a function that stops it. */
export function watchFolders({
  discover,
  isRelevant = () => true,
  onChange,
  onFault,
}: WatchOptions): () => void {
  let watchers = new Map<string, FSWatcher>();
  let timer: NodeJS.Timeout | undefined;

  const changed = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      rewatch();
      onChange();
    }, SETTLE_MS).unref();
  };

  function add(path: string): void {
    if (watchers.has(path)) return;
    let folder = path;
    while (!isFolder(folder) && dirname(folder) !== folder) folder = dirname(folder);
    try {
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        const entry = join(folder, name ?? "");
        // A missing folder is awaited from the nearest one above it, where only the next step matters.
        if (folder === path ? isRelevant(entry, event) || !isFolder(path) : isInside(entry, path)) changed();
      });
      watchers.set(path, watcher.on("error", changed));
      if (folder !== path && isFolder(path)) changed();
    } catch (error) {
      if (systemCode(error) === "ENOENT") changed();
      else
        onFault?.({
          code: "watch-failed",
          severity: "warning",
          path,
          message: `Changes here will go unnoticed: ${errorMessage(error)}`,
        });
    }
  }

  /** All are made anew, since a folder that was replaced keeps its path but not its watch. */
  function rewatch(): void {
    const previous = watchers;
    watchers = new Map();
    discover(add);
    for (const watcher of previous.values()) watcher.close();
  }

  rewatch();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
    watchers.clear();
  };
}
