import { basename, dirname } from "node:path";
import { clientProfiles, findProfile, type Place } from "@saddlery/clients";
import { clientNames, formatOf, type McpClient } from "@saddlery/mcp-config";
import {
  type Files,
  filesOf,
  openTrustStore,
  placeFinder,
  readFiles,
  realPath,
  settingsPath,
  watchFolders,
} from "@saddlery/workspace";
import type { NamedOptions } from "../loading/own-profiles.js";

/** The places outside a server's own file that can turn it off. */
function switchPlaces(client: McpClient): Place[] {
  const isFormat = typeof client !== "string" && "locate" in client;
  const mcp = isFormat ? undefined : findProfile(client)?.mcp;
  return [...(mcp?.switches ?? []).flatMap(({ files = [] }) => files), ...(mcp?.rules?.files ?? [])];
}

/** Returns the settings locations of every client whose permission rules the host could use, now or after a change. */
function rulePlaces({ givenClients }: NamedOptions): Place[] {
  const given = [givenClients?.convention ?? [], givenClients?.permissionsFrom ?? []].flat();
  return [...clientProfiles, ...given.flatMap((client) => findProfile(client) ?? [])]
    .filter(({ permissions }) => permissions?.rulesAt)
    .flatMap(({ settings = [] }) => settings);
}

/** The files that hold settings, rules, servers, approvals, or switches that turn servers off. */
function configFiles({ workspace }: Files, options: NamedOptions): string[] {
  const { store, clients = clientNames } = options;
  const places = [...clients.flatMap(switchPlaces), ...rulePlaces(options)];
  return [
    settingsPath({ workspace, store }),
    settingsPath({ workspace, scope: "user" }),
    // A store emits no change events, so its approvals are read again only on a reload, such as `refresh`.
    ...(workspace.store ? [] : [openTrustStore(workspace).path]),
    ...clients.flatMap((client) => formatOf(client).locate(workspace)).map(({ path }) => path),
    ...places.flatMap(placeFinder(workspace, options.discoveryOptions)).map(({ path }) => path),
  ];
}

/** Watches the config files through the workspace's `fs`. If one watch fails, the earlier ones are stopped. */
async function watchInFileSystem(options: NamedOptions, onChange: () => void): Promise<() => void> {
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

/**
 * Watches the config files, and resolves with a function that stops watching. An `fs` without `watch` is read again
 * only on `refresh`.
 */
export async function watchConfig(options: NamedOptions, onChange: () => void): Promise<() => void> {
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
