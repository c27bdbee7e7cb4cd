import { basename, dirname, join } from "node:path";
import { clientNames, formatOf } from "@saddlery/mcp-config";
import {
  type Files,
  filesOf,
  findProject,
  openTrustStore,
  readFiles,
  realPath,
  settingsPath,
  watchFolders,
} from "@saddlery/workspace";
import type { HostOptions } from "./types.js";

/** The files that hold settings, servers, approvals, or switches that turn servers off. */
function configFiles({ workspace }: Files, { store, clients = clientNames }: HostOptions): string[] {
  const { root } = findProject(workspace);
  return [
    settingsPath({ workspace, store }),
    settingsPath({ workspace, scope: "user" }),
    // A store announces no changes, so its approvals are read again on `refresh`.
    ...(workspace.store ? [] : [openTrustStore(workspace).path]),
    ...clients.flatMap((client) => formatOf(client).locate(workspace)).map(({ path }) => path),
    join(root, ".claude", "settings.json"),
    join(root, ".claude", "settings.local.json"),
    join(workspace.cwd, ".seshat", "config.json"),
  ];
}

/** Stops what was started if a watch fails. */
async function watchInFileSystem(options: HostOptions, onChange: () => void): Promise<() => void> {
  const { workspace } = options;
  const { fs } = workspace;
  const paths = fs?.watch ? await readFiles(workspace, (files) => configFiles(files, options)) : [];
  const stops: ((() => void) | undefined)[] = [];
  const stopAll = (): void => {
    for (const stop of stops) stop?.();
  };
  try {
    for (const path of new Set(paths)) stops.push(fs?.watch?.(path, onChange));
  } catch (error) {
    stopAll();
    throw error;
  }
  return stopAll;
}

/** Resolves with a function that stops it. A file system that cannot watch is read again only on `refresh`. */
export async function watchConfig(options: HostOptions, onChange: () => void): Promise<() => void> {
  const { workspace } = options;
  if (workspace.fs) return watchInFileSystem(options, onChange);
  const discover = (onFolder: (path: string) => void): void => {
    for (const file of configFiles(filesOf(workspace), options)) {
      onFolder(dirname(file));
      onFolder(dirname(realPath(file)));
    }
  };
  return watchFolders({ discover, isRelevant: (path) => /\.(jsonc?|toml)$/.test(basename(path)), onChange });
}
