import type { PluginVariables } from "@saddlery/clients";
import type { Diagnostic, McpServerConfig, Workspace } from "@saddlery/contracts";
import type { SkillRules } from "@saddlery/skills-core";

/** A skill, command, role or rule. Its `name` has no `plugin:` prefix. */
export interface PluginPart {
  name: string;
  description?: string;
  /** Its file. */
  path: string;
}

/** One of a plugin's MCP servers. */
export interface PluginServer {
  name: string;
  /** The server's config with the plugin's variables still unfilled, so it contains no setting's value. */
  config: McpServerConfig;
  /** The file that defines it. */
  path: string;
}

/** An action that a plugin wants run when an event occurs. Saddlery never runs it. */
export interface PluginHook {
  /** In its client's spelling, such as `PreToolUse`. */
  event: string;
  matcher?: string;
  /** As written, such as `{ type: "command", command }`. */
  handler: Record<string, unknown>;
  path: string;
}

/** A value that a plugin asks its user for. */
export interface PluginSetting {
  key: string;
  description?: string;
  /** A secret's value is given only to the plugin's servers. */
  isSecret: boolean;
  isRequired: boolean;
  /** The value to use if the user gives none. A secret has no default. */
  default?: string;
  /** Undefined for text. */
  type?: "number" | "boolean";
  /** The bounds of a number. */
  min?: number;
  max?: number;
}

/** Something in a plugin that its client acts on, and Saddlery does not. */
export interface NotRun {
  /** A description of the feature, such as `language servers`. */
  what: string;
  path: string;
}

/** A plugin, whatever its format. It is plain data, and its paths are absolute. */
export interface Plugin {
  name: string;
  version?: string;
  description?: string;
  /** The real path of its folder. */
  root: string;
  /** The name of the format that read it. */
  format: string;
  /** False if it is off until someone turns it on. */
  isOnByDefault: boolean;
  skills: PluginPart[];
  commands: PluginPart[];
  roles: PluginPart[];
  rules: PluginPart[];
  servers: PluginServer[];
  hooks: PluginHook[];
  settings: PluginSetting[];
  notRun: NotRun[];
  variables: PluginVariables;
  /** How strictly its skills' headers are checked. */
  skillRules: SkillRules;
  /** If true, each skill is listed under its folder's name, and the name in its frontmatter becomes an alias. */
  namesSkillsByFolder?: boolean;
}

/** A folder that may be a plugin, as a format sees it. A relative path starts at `root`. */
export interface PluginFolder {
  root: string;
  /** The folder's name in the path that was given, before links were resolved. */
  name: string;
  workspace: Workspace;
  /** Its entry in a marketplace, as written. */
  entry?: Record<string, unknown>;
  /** Looks up a path. A path that leads out of the plugin is reported, and treated as missing. */
  find(path: string): { path: string; type: "file" | "directory" } | undefined;
  /** The names in a folder, sorted. */
  list(path: string): string[];
  /** The object in a JSON or TOML file, or undefined if there is no file. Throws if it cannot be parsed. */
  readData(path: string): Promise<Record<string, unknown> | undefined>;
  report(diagnostic: Diagnostic): void;
}

/** What a format finds. Skills, commands, roles and rules are given as paths, which `readPlugin` then reads. */
export interface PluginDefinition
  extends Partial<Omit<Plugin, "root" | "format" | "skills" | "commands" | "roles" | "rules">> {
  name: string;
  /** Each is a skill's folder, or a folder of those. */
  skills?: string[];
  /** In these three, each is a file or a folder of files. */
  commands?: string[];
  roles?: string[];
  rules?: string[];
}

/** A way to lay out a plugin. */
export interface PluginFormat {
  name: string;
  /**
   * Reads a folder. Resolves with undefined if the folder is not in this format, and rejects if it is but is too broken
   * to load at all. With a `Workspace.fs` it is called several times, so it must have no side effects.
   */
  read(folder: PluginFolder): Promise<PluginDefinition | undefined>;
}
