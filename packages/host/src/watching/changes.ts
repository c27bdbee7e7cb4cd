// Tells a host's subscribers that its report may have changed.
import { dirname, isAbsolute } from "node:path";
import { clientProfiles } from "@saddlery/clients";
import { createListeners } from "@saddlery/contracts/internal";
import { findProject, placeFinder, userFolders, watchFolders } from "@saddlery/workspace";
import type { HostOptions } from "../types.js";

export interface HostChanges {
  announce(): void;
  subscribe(onChange: () => void): () => void;
  /** Also watches the folders that contain these instruction and role files, wherever they are. */
  follow(paths: string[]): void;
  close(): void;
}

/** Where a new instruction file, role or selection is most likely to appear. */
function usualFolders({ workspace, discoveryOptions }: HostOptions): string[] {
  const { config, state } = userFolders(workspace);
  const ofRoles = clientProfiles
    .flatMap(({ roles }) => roles?.locations ?? [])
    .flatMap(placeFinder(workspace, discoveryOptions));
  return [...findProject(workspace).folders, config, state, ...ofRoles.map(({ path }) => path)];
}

/**
 * Creates the host's change notifier. It watches instruction, role and selection files only while it has subscribers,
 * since each new session reads those files afresh.
 */
export function createHostChanges(options: HostOptions): HostChanges {
  const listeners = createListeners();
  const followed = new Set<string>();
  let stopWatching: (() => void) | undefined;
  let isClosed = false;

  const announce = (): void => listeners.notify();

  function restartWatch(): void {
    stopWatching?.();
    stopWatching = undefined;
    if (isClosed || listeners.size === 0 || options.watch === false || options.workspace.fs) return;
    stopWatching = watchFolders({
      discover(onFolder) {
        for (const folder of [...usualFolders(options), ...followed]) onFolder(folder);
      },
      // A name without a dot may be a persona's folder.
      isRelevant: (path) => /\.(mdc?|ya?ml)$|selections\.json$|[\\/][^\\/.]+$/i.test(path),
      onChange: announce,
    });
  }

  return {
    announce,
    subscribe(onChange) {
      const remove = listeners.add(() => onChange());
      if (listeners.size === 1) restartWatch();
      return () => {
        remove();
        if (listeners.size === 0) restartWatch();
      };
    },
    follow(paths) {
      const before = followed.size;
      for (const path of paths.filter(isAbsolute)) followed.add(dirname(path));
      if (followed.size === before) return;
      restartWatch();
      // Announce a change to be safe: a file may have changed after it was read, unseen by the old and the new watcher.
      announce();
    },
    close() {
      isClosed = true;
      listeners.clear();
      restartWatch();
    },
  };
}
