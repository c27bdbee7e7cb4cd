// Where plugins are: the folders that are named, Saddlery's own, and those of the clients that are chosen.
import { join } from "node:path";
import { type Client, type ClientProfile, findProfile, profileOf } from "@saddlery/clients";
import type { Diagnostic } from "@saddlery/contracts";
import {
  expandPath,
  type Files,
  findProject,
  isInside,
  type PlaceFinder,
  placeFinder,
  readClientSettings,
  trustsHome,
} from "@saddlery/workspace";
import type { LoadPluginsOptions, SettingsLayers } from "../load-types.js";
import { failure } from "../reading/data-file.js";
import { folderInstalls } from "./folders-layout.js";
import { indexedInstalls } from "./index-layout.js";
import { childrenOf, type Install } from "./install.js";
import { versionedInstalls } from "./versions-layout.js";

type Report = (diagnostic: Diagnostic) => void;

/**
 * Treats an install inside the project as the project's, even if the user or the host named its folder: a clone
 * decides what is in it.
 */
function asProjectsIfInside(files: Files, install: Install): Install {
  if (!install.isAskedFor) return install;
  const { root } = findProject(files.workspace);
  const home = files.realPath(files.workspace.home);
  // If the project contains the home folder, the user's installs in the home folder still count as the user's.
  const isUsersOwn = (path: string): boolean =>
    install.scope === "user" && isInside(root, home) && isInside(home, path);
  const forms = [install.path, files.realPath(install.path)];
  return forms.some((path) => isInside(root, path) && !isUsersOwn(path))
    ? { ...install, scope: "project", isAskedFor: false, isPlacedByProject: true }
    : install;
}

/**
 * Each sub-folder of an install, as an install with the same scope. One inside the project gets the project's
 * scope.
 */
export function installsBelow(files: Files, parent: Install): Install[] {
  return childrenOf(files, parent.path).map((name) => {
    const path = join(parent.path, name);
    return asProjectsIfInside(files, { ...parent, path, id: path, mayHoldPlugins: false });
  });
}

function namedInstalls(files: Files, dirs: readonly string[] = [], scope: Install["scope"]): Install[] {
  return dirs.map((dir) => {
    const path = expandPath(dir, files.workspace);
    const common = { path, id: path, scope, mayHoldPlugins: true };
    if (scope === "project") return { ...common, isPlacedByProject: true };
    return asProjectsIfInside(files, { ...common, isAskedFor: true });
  });
}

function ownInstalls(files: Files, find: PlaceFinder, scope: "project" | "user"): Install[] {
  const client = profileOf("saddlery");
  const foldersOf = (wanted: string): string[] =>
    (client.plugins ?? [])
      .filter((place) => place.scope === wanted)
      .flatMap(find)
      .map(({ path }) => path);
  // Skip project folders that are also the user's, as happens when the project is the home folder.
  const users = foldersOf("user").map((path) => files.realPath(path));
  const folders = foldersOf(scope).filter(
    (path) => scope === "user" || !users.includes(files.realPath(path)),
  );
  return folders.flatMap((path) =>
    installsBelow(files, { path, id: path, client, scope, isPlacedByProject: scope === "project" }),
  );
}

async function clientInstalls(
  files: Files,
  find: PlaceFinder,
  client: ClientProfile,
  report: Report,
): Promise<Install[]> {
  const profile = client.pluginInstalls;
  if (!profile) return [];
  const folders = (client.plugins ?? []).flatMap(find).map(({ path }) => path);
  const search = { files, find, client, folders, report };
  if (profile.layout === "folders") return folderInstalls({ ...search, profile, settings: [] });
  const settings = await readClientSettings(files, client.settings, find);
  if (profile.layout === "index") return indexedInstalls({ ...search, profile, settings });
  return versionedInstalls({ ...search, profile, settings });
}

/** Each chosen client, and whether the host or the user asked for its plugins by name. */
function chosenClients(
  options: LoadPluginsOptions,
  { user, project }: SettingsLayers,
  report: Report,
): Map<ClientProfile, boolean> {
  const chosen = new Map<ClientProfile, boolean>();
  const choose = (clients: readonly Client[] = [], isAskedFor: boolean): void => {
    for (const client of clients) {
      const profile = findProfile(client);
      if (profile?.pluginInstalls) chosen.set(profile, chosen.get(profile) || isAskedFor);
      else {
        const message = `"pluginsFrom" names "${profile?.name ?? client}", which is no client whose plugins can be found.`;
        report({ code: "setting-invalid", severity: "error", message });
      }
    }
  };
  choose(options.pluginsFrom, true);
  choose(user.pluginsFrom, true);
  choose(project.pluginsFrom, false);
  const ofConvention = findProfile(options.convention ?? project.convention ?? user.convention);
  if (ofConvention?.pluginInstalls) choose([ofConvention], false);
  return chosen;
}

/** Finds all installs, highest precedence first. A place that cannot be searched is reported and skipped. */
export async function findInstalls(
  files: Files,
  options: LoadPluginsOptions,
  layers: SettingsLayers,
): Promise<{ installs: Install[]; diagnostics: Diagnostic[] }> {
  const { workspace } = files;
  const diagnostics: Diagnostic[] = [];
  const report: Report = (diagnostic) => diagnostics.push(diagnostic);
  const find = placeFinder(workspace, options);
  const searches: (() => Install[] | Promise<Install[]>)[] = [
    () => namedInstalls(files, options.pluginDirs, "host"),
    () => namedInstalls(files, layers.user.pluginDirs, "user"),
    () => namedInstalls(files, layers.project.pluginDirs, "project"),
    () => ownInstalls(files, find, "project"),
    () => ownInstalls(files, find, "user"),
    ...[...chosenClients(options, layers, report)].map(([client, isAskedFor]) => async () => {
      const found = await clientInstalls(files, find, client, report);
      return found.map((install) => ({ ...install, isAskedFor }));
    }),
  ];
  const installs: Install[] = [];
  for (const search of searches) {
    try {
      installs.push(...(await search()));
    } catch (error) {
      report(failure(error, workspace.cwd));
    }
  }
  // Give every install the project's scope when the home folder is untrusted: an agent can write anywhere in an `fs`.
  if (!trustsHome(workspace)) for (const install of installs) install.scope = "project";
  return { installs, diagnostics };
}
