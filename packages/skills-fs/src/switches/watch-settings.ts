import { dirname } from "node:path";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { createListeners } from "@saddlery/contracts/internal";
import { realPath, watchFolders } from "@saddlery/workspace";

/** Adds each path's link target. Settings files often link into a dotfiles repository, where the edits happen. */
function withTargets(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    try {
      return [path, realPath(path)];
    } catch {
      return [path];
    }
  });
}

function watchFiles(
  workspace: Workspace,
  paths: readonly string[],
  onChange: () => void,
  onFault: (fault: Diagnostic) => void,
): () => void {
  const { fs } = workspace;
  if (fs) {
    const stops = paths.map((path) => fs.watch?.(path, onChange));
    return () => {
      for (const stop of stops) stop?.();
    };
  }
  let watched = new Set<string>();
  const discover = (onFolder: (path: string) => void): void => {
    watched = new Set(withTargets(paths));
    for (const path of watched) onFolder(dirname(path));
  };
  return watchFolders({ discover, isRelevant: (path) => watched.has(path), onChange, onFault });
}

/** Gives a `subscribe` whose listeners all share one watch on some files. */
export function settingsWatcher(
  workspace: Workspace,
  paths: readonly string[],
  onFault: (fault: Diagnostic) => void,
): (onChange: () => void) => () => void {
  const listeners = createListeners();
  let stop: (() => void) | undefined;
  return (onChange) => {
    stop ??= watchFiles(workspace, paths, listeners.notify, onFault);
    const remove = listeners.add(() => onChange());
    return () => {
      remove();
      if (listeners.size > 0) return;
      stop?.();
      stop = undefined;
    };
  };
}
