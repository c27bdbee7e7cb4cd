import type { McpServerConfig, Workspace } from "@saddlery/contracts";

/** A parsed file, or an object in one. */
export type ConfigData = Record<string, unknown>;

/** A file that a client reads servers from. */
export interface ConfigLocation {
  /** Anyone may have written a `project` file, so its servers need approval. */
  scope: "project" | "user";
  /** TOML if it ends in `.toml`, else JSON with comments. */
  path: string;
  /**
   * Whether new servers of this scope are added here. Of several such files, the first that exists is used, or else the
   * last.
   */
  takesNew?: boolean;
  /** The folder that its servers run in. Default: the workspace's `cwd`. */
  folder?: string;
  /** Where in the file the servers are, if not where the format usually has them. */
  keys?: string[];
  /** Whether the secrets of this file's servers are stored separately, in a `SecretStore`. */
  hasSecrets?: boolean;
}

/** What a format is given to read or write one file. */
export interface FormatContext {
  workspace: Workspace;
  location: ConfigLocation;
  /** The stored secrets of a location that has them. `write` changes them in place. */
  secrets: Record<string, string>;
  /** Reports a setting that cannot be translated, as in `"cwd" is not supported`. */
  lose(what: string): void;
  /** The names of the server's tools, if it has just been verified. */
  toolNames?: string[];
}

/** A server in a file. */
export interface FoundServer {
  name: string;
  /** All stored data that affects what runs. An approval is tied to this value. */
  stored: unknown;
  /** Converts the entry to a config, with variables written as `${VAR}`. Throws if the entry is malformed. */
  decode(lose: FormatContext["lose"]): McpServerConfig;
  /** The entry's fields that `decode` cannot represent. */
  unknownKeys?: string[];
}

/** A value in a file that can turn a server off. */
export interface ServerSwitch {
  path: string;
  keys: string[];
  /** `enabled`, `disabled`: a boolean. `deny-list`, `allow-list`: a list of names; an empty allow-list allows all. */
  kind: "enabled" | "disabled" | "deny-list" | "allow-list";
  /**
   * A message shown to the user on disabling, if the switch's scope is wider or narrower than the entry's. Removing the
   * server leaves a switch with a note in place.
   */
  note?: string;
}

/**
 * An adapter for one client's config files. It works on parsed data, and Saddlery turns its changes into a minimal edit
 * of the text.
 */
export interface ConfigFormat {
  name: string;
  /** Lists the client's config files, highest precedence first. */
  locate(workspace: Workspace): ConfigLocation[];
  /** Lists the servers in a parsed file. Throws if the file's shape is wrong. */
  read(data: ConfigData, context: FormatContext): FoundServer[];
  /** Changes `data` in place: stores the server, or with undefined removes it. Throws if the client cannot take it. */
  write(data: ConfigData, name: string, config: McpServerConfig | undefined, context: FormatContext): void;
  /**
   * Lists the switches that can turn this server off. Disabling uses the first. If there are none, the client cannot
   * disable a server through its files.
   */
  switches?(name: string, data: ConfigData, context: FormatContext): ServerSwitch[];
}
