import type { Evidence, Place } from "../place.js";

/** The `${NAME}` references that a plugin format defines. Each list holds the names that stand for one value. */
export interface PluginVariables {
  /** The plugin's folder. */
  root?: readonly string[];
  /** A folder for the plugin's own data, which outlives its updates. */
  data?: readonly string[];
  /** The project's folder. */
  project?: readonly string[];
  /** The system's path separator. */
  separator?: readonly string[];
  /** The prefix of a setting's key inside `${…}`. Default: none. */
  settingPrefix?: string;
  /**
   * The prefix of the environment variable that gives a server a setting. The key follows it in upper case.
   * Without a prefix, the variable is the bare key.
   */
  settingEnvPrefix?: string;
  /** A local server also gets the folders as environment variables. */
  isExported?: boolean;
  /** The variables are also expanded in the text of skills, commands and roles. */
  fillsText?: boolean;
}

/** Where a plugin has one kind of part. */
export interface PluginPartPlace {
  /** The manifest's field that names other paths. */
  key?: string;
  /** The default paths, relative to the plugin's root. */
  defaults: readonly string[];
  /** If true, the manifest's paths are added to the defaults instead of replacing them. */
  adds?: boolean;
}

/** A client's plugin format. */
export interface PluginFormatProfile {
  evidence: Evidence;
  /** A folder that has several manifests is read in the format of the lowest rank. */
  rank: number;
  /** The path of the manifest, relative to the plugin's root. */
  manifest: string;
  /** A folder with no manifest of any format is a plugin if it has parts in the default places. */
  manifestIsOptional?: boolean;
  /** The fields that must hold text, besides `name`. */
  requires?: readonly string[];
  /** A regular expression that a plugin's name must match. */
  namePattern?: string;
  /** A path in the manifest must start with `./`. */
  pathsStartWithDot?: boolean;
  /** A skill is listed under its folder's name. The name in its header works too. */
  namesSkillsByFolder?: boolean;
  parts: Partial<Record<"skills" | "commands" | "roles" | "rules" | "servers" | "hooks", PluginPartPlace>>;
  /** The field that declares settings, and its shape: a map by key, a list by `envVar`, or a JSON Schema. */
  settings?: { key: string; shape: "map" | "list" | "schema" };
  /** Features that the client runs and Saddlery does not, each detected by a manifest field or a path. */
  notRun?: readonly { what: string; key?: string; path?: string }[];
  variables: PluginVariables;
  /** A server's relative `cwd` starts at the plugin's root. */
  cwdStartsAtRoot?: boolean;
  /** Where a marketplace of this client has its list, from the marketplace's root. */
  marketplace?: string;
}

/** How a client records the plugins that it has installed in its `plugins` folders, and which are on. */
export type PluginInstallsProfile = {
  evidence: Evidence;
  /** Names in an installed plugin's root that the client itself keeps changing. */
  ownEntries?: readonly string[];
  /**
   * How the client names a plugin's server in its lists of disabled servers. `{plugin}` and `{server}` stand for
   * the two names.
   */
  serverName?: string;
} & (
  | {
      /** A file lists each install, with its path. A map in the client's settings switches them by id. */
      layout: "index";
      index: Place;
      /** The file that says where each marketplace is. */
      marketplaces: Place;
      /** Holds a data folder for each id. */
      data: Place;
      switchesKey: string;
      /** The map in the user's settings that has each id's `options`. */
      optionsKey: string;
    }
  | {
      /**
       * Plugins are in `<marketplace>/<plugin>/<version>`. The client's settings have a table for each id, with an
       * `enabled` flag.
       */
      layout: "versions";
      data: Place;
      switchesKey: string;
      /** The key, in a plugin's table, of the table that enables or disables each of its servers. */
      serversKey: string;
    }
  | {
      /** One folder for each plugin. */
      layout: "folders";
      /** A file in the plugin's folder that can say that the plugin is linked from elsewhere. */
      originFile?: string;
      /** A file beside the plugins that has, for each, the folders in which it is on or off. */
      switchesFile?: string;
      /** A file in the plugin's folder with the values of its settings. */
      valuesFile?: string;
    }
);
