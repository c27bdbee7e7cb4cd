import { dirname, join } from "node:path";
import type { LoadedPlugin } from "@saddlery/plugins";
import {
  expandPath,
  type Files,
  filesOf,
  type LoadedSettings,
  placeFinder,
  watchFolders,
} from "@saddlery/workspace";
import type { NamedOptions } from "../loading/own-profiles.js";
import { usualPluginPlaces } from "../loading/plugins.js";

/** Limits the folders watched per plugin, since each uses one of the operating system's file watches. */
const MAX_FOLDERS_PER_PLUGIN = 200;

/** A plugin's folders, the shallowest first. */
function foldersIn(files: Files, root: string): string[] {
  const folders = [root];
  for (const folder of folders) {
    try {
      const below = (files.list(folder) ?? []).filter(
        ({ name, type }) => type === "directory" && name !== "node_modules" && name !== ".git",
      );
      const room = MAX_FOLDERS_PER_PLUGIN - folders.length;
      folders.push(...below.slice(0, room).map(({ name }) => join(folder, name)));
    } catch {
      // Ignore a folder that cannot be listed. The plugin loader reports it.
    }
  }
  return folders;
}

/**
 * Watches where plugins are installed, and the files of those that are on, so that a changed script loses its
 * approval in a running host too. Returns a function that stops it. An `fs` is read again only on `refresh`.
 */
export function watchPlugins(
  options: NamedOptions,
  settings: LoadedSettings,
  plugins: readonly LoadedPlugin[],
  onChange: () => void,
): () => void {
  const { workspace } = options;
  if (workspace.fs) return () => {};
  const named = [options, settings.user, settings.project].flatMap(({ pluginDirs = [] }) => pluginDirs);
  const usual = usualPluginPlaces(options, settings).flatMap(placeFinder(workspace));
  const discover = (onFolder: (path: string) => void): void => {
    for (const dir of named) onFolder(expandPath(dir, workspace));
    for (const { path } of usual) onFolder(path.endsWith(".json") ? dirname(path) : path);
    for (const { root } of plugins.filter(({ state }) => state === "on"))
      for (const folder of foldersIn(filesOf(workspace), root)) onFolder(folder);
  };
  return watchFolders({ discover, onChange });
}
