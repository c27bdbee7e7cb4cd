import type { ClientProfile, PluginInstallsProfile } from "@saddlery/clients";
import type { Diagnostic } from "@saddlery/contracts";
import type { ClientSettingsFile, Files, PlaceFinder } from "@saddlery/workspace";
import type { Data } from "../reading/data-file.js";

/** A folder that should hold a plugin, and what is known of it from outside. */
export interface Install {
  path: string;
  /** A unique id that is stable across the plugin's updates. Its settings and data are stored under this id. */
  id: string;
  /** The client that installed it. Undefined in a folder that an option or a setting names. */
  client?: ClientProfile;
  scope: "project" | "user" | "host";
  /** The host's options or the user's settings asked for this install, so its servers are trusted as the user's own. */
  isAskedFor?: boolean;
  /** The project controls this path, so it may be a link to any folder. */
  isPlacedByProject?: boolean;
  /** The folder may be a parent of plugins instead of a plugin itself, which is then not an error. */
  mayHoldPlugins?: boolean;
  entry?: Data;
  dataFolder?: string;
  /** Why the plugin's client has it disabled, if it does. */
  offBecause?: string;
  /** The client's settings enable the plugin explicitly, which overrides the plugin's own default. */
  hasSwitch?: boolean;
  /** The client's managed settings disable the plugin, so no Saddlery setting can enable it. */
  isLocked?: boolean;
  /** The values that its client has for its settings. */
  values?: Data;
  /** The servers that its client has off. */
  serversOff?: string[];
}

/** One search of one client's installs. */
export interface Search<Layout extends PluginInstallsProfile["layout"]> {
  files: Files;
  find: PlaceFinder;
  client: ClientProfile;
  profile: Extract<PluginInstallsProfile, { layout: Layout }>;
  /** Its `plugins` folders. */
  folders: string[];
  settings: ClientSettingsFile[];
  report(diagnostic: Diagnostic): void;
}

/**
 * Lists the folders and links in a folder. Names that start with a dot are skipped as an installer's temporary work.
 */
export function childrenOf(files: Files, folder: string): string[] {
  return (files.list(folder) ?? [])
    .filter(({ name, type }) => !name.startsWith(".") && (type === "directory" || type === "link"))
    .map(({ name }) => name);
}

/**
 * Reads from a client's settings whether a plugin is enabled. The first file that mentions it, or cannot be read,
 * decides. If there is none, the plugin is off.
 */
export function switchOf(
  settings: readonly ClientSettingsFile[],
  isOnIn: (file: ClientSettingsFile) => boolean | undefined,
): Pick<Install, "scope" | "offBecause" | "hasSwitch" | "isLocked"> {
  const deciding = (files: readonly ClientSettingsFile[]): ClientSettingsFile | undefined =>
    files.find((file) => file.fault !== undefined || isOnIn(file) !== undefined);
  const file = deciding(settings);
  const ofUser = deciding(settings.filter(({ scope }) => scope !== "project"));
  if (!file) return { scope: "user", offBecause: "its client's settings do not turn it on" };
  const isLocked = file.scope === "managed";
  if (file.fault)
    return { scope: "user", isLocked, offBecause: `${file.path} cannot be read, and may turn it off` };
  if (!isOnIn(file)) return { scope: "user", isLocked, offBecause: `${file.path} turns it off` };
  // A plugin that only the project enables gets the project's scope, even if the user installed it.
  return { scope: ofUser && isOnIn(ofUser) ? "user" : "project", hasSwitch: true };
}

/** The name of the folder in which a client keeps the data of the plugin with this id. */
export const dataFolderName = (id: string): string => id.replace(/[^\w-]/g, "-");
