import type { McpServerConfig, Workspace } from "@saddlery/contracts";

/** A parsed file, or an object in one. */
export type ConfigData = Record<string, unknown>;

/** A file that a client reads servers from. */
export interface ConfigLocation {
  /** `project`: anyone may have written it, so its servers need approval. */
  scope: "project" | "user";
  /** TOML if it ends in `.toml`, else JSON with comments. */
  path: string;
  /** New servers of this scope go here. With several, to the first that exists, else to the last. */
  takesNew?: boolean;
  /** The folder that its servers run in. Default: the workspace's `cwd`. */
  folder?: string;
  /** Where in the file the servers are, if not where the format usually has them. */
  keys?: string[];
  /** Its secrets are kept apart, in a `SecretStore`. */
  hasSecrets?: boolean;
}

/** What a format is given to read or write one file. */
export interface FormatContext {
  workspace: Workspace;
  location: ConfigLocation;
  /** The stored secrets of a location that has them. `write` changes them in place. */
  secrets: Record<string, string>;
  /** Says what cannot be carried over, as in `"cwd" is not supported`. */
  lose(what: string): void;
  /** The names of the server's tools, if it has just been verified. */
  toolNames?: string[];
}

/** A server in a file. */
export interface FoundServer {
  name: string;
  /** Everything stored that bears on what runs. An approval is tied to this. */
  stored: unknown;
  /** Translates it, with its variables as `${VAR}`. Throws if it is malformed. */
  decode(lose: FormatContext["lose"]): McpServerConfig;
  /** Its fields that `decode` has no place for. */
  unknownKeys?: string[];
}

/** A value in a file that can turn a server off. */
export interface ServerSwitch {
  path: string;
  keys: string[];
  /** `enabled`, `disabled`: a boolean. `deny-list`, `allow-list`: a list of names; an empty allow-list allows all. */
  kind: "enabled" | "disabled" | "deny-list" | "allow-list";
  /** Said to the user on disabling, if the switch reaches further or less far than the entry. Removing the server then leaves it set. */
  note?: string;
}

/** A plugin for one client's config. It works on parsed data; Saddlery turns its changes into the least edit of the text. */
export interface ConfigFormat {
  name: string;
  /** Highest precedence first. */
  locate(workspace: Workspace): ConfigLocation[];
  /** Throws if the file's shape is wrong. */
  read(data: ConfigData, context: FormatContext): FoundServer[];
  /** Changes `data` in place: stores the server, or with undefined removes it. Throws if the client cannot take it. */
  write(data: ConfigData, name: string, config: McpServerConfig | undefined, context: FormatContext): void;
  /** Disabling uses the first. Without any, the client cannot disable a server through its files. */
  switches?(name: string, data: ConfigData, context: FormatContext): ServerSwitch[];
}
