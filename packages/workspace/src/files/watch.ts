import { type FSWatcher, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { callSafely, type Diagnostic, errorMessage } from "@saddlery/contracts";
import { systemCode } from "./read.js";

const SETTLE_MS = 50;

/** What to watch, and whom to tell. */
export interface WatchOptions {
  /** Must call `onFolder` for each folder to watch, existing or not. Runs at the start and after each change. */
  discover(onFolder: (path: string) => void): void;
  /** Filters the changes. Default: every change in a watched folder is relevant. */
  isRelevant?(path: string, event: "rename" | "change"): boolean;
  /** Called once for a burst of changes. */
  onChange(): void;
  /** Called for a folder that cannot be watched, as at the system's limit on watches. */
  onFault?(fault: Diagnostic): void;
}

interface Watch {
  /** Absent while the folder is missing, or cannot be watched. */
  watcher?: FSWatcher;
  failure?: unknown;
  /** True if changes in this folder matter. Otherwise it is watched only as an ancestor of a wanted folder. */
  isWanted: boolean;
  /** Its entries that lead to wanted folders. */
  steps: Set<string>;
}

/**
 * Watches folders, each without its sub-folders. The folders above them are watched too, since a folder
 * hears nothing when it is created, or when its parent is renamed. Never keeps the process alive. Returns
 * a function that stops it.
 */
export function watchFolders({
  discover,
  isRelevant = () => true,
  onChange,
  onFault,
}: WatchOptions): () => void {
  let watches = new Map<string, Watch>();
  let timer: NodeJS.Timeout | undefined;

  function reportFailure(error: unknown, path?: string): void {
    const message = `Changes here will go unnoticed: ${errorMessage(error)}`;
    callSafely(() => onFault?.({ code: "watch-failed", severity: "warning", path, message }));
  }

  function changed(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      callSafely(rewatch, reportFailure);
      callSafely(onChange);
    }, SETTLE_MS).unref();
  }

  function watchOf(folder: string): Watch {
    const known = watches.get(folder);
    if (known) return known;
    // Watch the parent first, so that one of the two watchers sees a folder that is created meanwhile.
    if (dirname(folder) !== folder) watchOf(dirname(folder)).steps.add(basename(folder));
    const entry: Watch = { isWanted: false, steps: new Set() };
    const onEvent = (event: "rename" | "change", name: string | null): void => {
      const isStep = event === "rename" && entry.steps.has(name ?? "");
      if (isStep || (entry.isWanted && isRelevant(join(folder, name ?? ""), event))) changed();
    };
    try {
      entry.watcher = watch(folder, { persistent: false }, (event, name) =>
        callSafely(() => onEvent(event, name), changed),
      );
      entry.watcher.on("error", changed);
    } catch (error) {
      if (systemCode(error) !== "ENOENT" && systemCode(error) !== "ENOTDIR") entry.failure = error;
    }
    watches.set(folder, entry);
    return entry;
  }

  function add(path: string): void {
    watchOf(path).isWanted = true;
    // A missing folder is awaited from the nearest one above it.
    let folder = path;
    while (!watchOf(folder).watcher && !watchOf(folder).failure && dirname(folder) !== folder)
      folder = dirname(folder);
    const { failure } = watchOf(folder);
    if (failure) reportFailure(failure, path);
  }

  /** Recreates all watchers, since a folder that was replaced keeps its path but loses its watcher. */
  function rewatch(): void {
    const previous = watches;
    watches = new Map();
    try {
      discover(add);
    } finally {
      for (const { watcher } of previous.values()) watcher?.close();
    }
  }

  rewatch();
  return () => {
    clearTimeout(timer);
    for (const { watcher } of watches.values()) watcher?.close();
    watches.clear();
  };
}
