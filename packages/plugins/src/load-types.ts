import type { Client } from "@saddlery/clients";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import type { SecretStore, ServerEntry } from "@saddlery/mcp-config";
import type { Approval, LoadedSettings, Settings } from "@saddlery/workspace";
import type { Plugin, PluginFormat } from "./types.js";

export type SettingsLayers = Pick<LoadedSettings, "user" | "project">;

/** Options for `loadPlugins`. They are merged with the settings files, and take precedence over them. */
export interface LoadPluginsOptions extends Pick<Settings, "pluginDirs" | "enabledPlugins"> {
  workspace: Workspace;
  /** The clients whose installed plugins are loaded too. */
  pluginsFrom?: readonly Client[];
  /** The plugins that this client has installed are loaded too. */
  convention?: Client;
  /** Tried before the built-in formats. */
  pluginFormats?: readonly PluginFormat[];
  /** The result of `loadSettings`, if you already have it. Default: the settings files are read. */
  settings?: SettingsLayers;
  /** Where the values of plugins' settings are. Default: the workspace's `store`, or else the user's `secrets.json`. */
  secretStore?: SecretStore;
  /** Treat everything that the project asks for as approved. This does not approve the user's own plugins. */
  trustProject?: boolean;
  /** Where administrators' folders, such as `etc/`, are. Default: the root of the file system. */
  systemRoot?: string;
  signal?: AbortSignal;
}

/** A plugin together with its state in a workspace. Serializing it to JSON reveals no secret. */
export interface LoadedPlugin extends Plugin {
  /** Identifies where the plugin was installed. It stays the same across the plugin's updates. */
  id: string;
  /** Who supplied the plugin. A `project` plugin is untrusted, since anyone may have written it. */
  scope: "project" | "user" | "host";
  /** The client that installed it. Undefined for one in `pluginDirs`. */
  client?: string;
  /** Only a plugin that is `on` contributes skills, roles, rules or servers. */
  state: "on" | "off" | "shadowed";
  /** Why it is not on. */
  reason?: string;
  /** The folder for its own data. It is made before one of its servers runs. */
  dataFolder: string;
  /** The values of the plugin's variables by name, including those of its non-secret settings. */
  values: Record<string, string>;
  /** The keys of the settings that have a value. */
  configured: string[];
  /** The plugin's servers as ordinary server entries, in the order of `servers`. Empty unless the plugin is on. */
  serverEntries: ServerEntry[];
}

/** A folder outside the project that the project wants read as plugins. */
export interface PluginFolderRequest {
  path: string;
  /** The folder's path with links resolved. */
  realPath: string;
  approval: Approval;
}

/** What a workspace has of plugins. */
export interface LoadedPlugins {
  /** Highest precedence first. */
  plugins: LoadedPlugin[];
  /** Every such request from the project, whether or not it has been approved. */
  folderRequests: PluginFolderRequest[];
  diagnostics: Diagnostic[];
}
