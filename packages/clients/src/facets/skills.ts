import type { Base, Evidence, Place } from "../place.js";

/**
 * How a skill's body takes its arguments. All four fill `$ARGUMENTS` and `$ARGUMENTS[0]`.
 *
 * - `declared`: `${name}`, and `$0` for the first word if the skill declares that it takes arguments.
 * - `named`: as `declared`, and `$name` too.
 * - `counted`: as `declared`, but the first word is `$1`. It adds `$ALL`, `$COUNT`, `$FIRST` and `$LAST`.
 * - `shell`: words are quoted as in a shell. `$0` needs no declaration, and `$name` stands for one word.
 */
export type ArgumentSyntax = "declared" | "named" | "counted" | "shell";

/** How a client runs a skill. */
export interface SkillDialect {
  /** Default: `declared`. */
  arguments?: ArgumentSyntax;
  /** Every skill runs in a sub-agent, with its body as the system prompt and its arguments as the task. */
  alwaysForks?: boolean;
  /**
   * A sub-agent without `allowed-tools` gets its parent's tools. This applies to skills in the client's folders under
   * any convention.
   */
  inheritsTools?: boolean;
}

/** What a folder of skills may hold. */
export interface SkillLayout {
  /** How many levels of folders below the location are searched. Default: 6. */
  maxDepth?: number;
  /** Any `*.md` outside a skill's folder is a skill too. */
  flat?: boolean;
  /** Names to skip, directly in the folder. */
  exclude?: readonly string[];
  /** Links that leave the folder are ignored. */
  confined?: boolean;
  /**
   * If two skills have one name, the one whose path comes later wins. The same holds among the folders that the
   * host names.
   */
  laterWins?: boolean;
  /** `kebab-case` refuses a skill without a description, or without a kebab-case name equal to its folder's. */
  rules?: "lenient" | "kebab-case";
  /** A skill whose header lacks one of these is refused. */
  requires?: readonly ("name" | "description")[];
  /** `skill.md` does not count as `SKILL.md`. */
  exactFileName?: boolean;
  /** Folders whose names start with a dot are passed over. */
  skipsDotFolders?: boolean;
  /** A skill's own folder is searched for more skills. */
  searchesSkillFolders?: boolean;
  /** A skill can also be called by its folder's path. The skill in `food/jam` gets the alias `food:jam`. */
  placeAliases?: boolean;
}

/** A setting that names more folders: a list, a string as in `PATH`, or a map from folders to `true`. */
export interface SkillFolderSetting {
  key: readonly string[];
  /** Where a relative path starts. Default: `root`. */
  from?: Base;
  /** Only the file of highest precedence counts. By default, the lists of all files are combined. */
  replaces?: boolean;
}

/**
 * Where a client looks for skills. Consecutive locations with the same `in`, `scope` and `kind` are searched
 * folder by folder: all of them in the nearest folder, then all of them in the next one up.
 */
export interface SkillLocation extends Place, SkillLayout {
  scope: "managed" | "host" | "project" | "user" | "bundled";
  /**
   * - `skills`, the default: a folder of skills.
   * - `commands`: a folder of flat `name.md` files.
   * - `subfolders`: `path` is looked for in every sub-folder of the project, and must be `<one folder>/skills`.
   * - `collection`: skills that were installed in bulk, which under `all` come after the others.
   */
  kind?: "skills" | "commands" | "subfolders" | "collection";
  /** The short name of the client that owns this folder, or null if none does. Default: this client. */
  owner?: string | null;
  /** A setting that lists the folders, in place of `in` and `path`. Each has the scope of the file that names it. */
  setting?: SkillFolderSetting;
  /** The paths in `variable` are separated by commas. */
  variableHasCommas?: boolean;
  /** If two skills here have one name, both are kept. The second is named by its path, such as `back:test`. */
  keepsNamesakes?: boolean;
  /**
   * Whether the convention `all` reads this location. `last` reads it with the clients that have no `rank`.
   * Default: true, unless `owner` is given.
   */
  inAll?: boolean | "last";
}

/** `user-only` hides a skill from the model, and `name-only` lists it without its description. */
export type SkillState = "on" | "name-only" | "user-only" | "off";

/** A setting that turns skills off. */
export type SkillSwitch = {
  key: readonly string[];
  /** The client ignores this setting in a project's files. */
  ignoredInProjects?: boolean;
} & (
  | {
      /** A list of names. The lists of all files add up. */
      shape: "names";
      /** The state that the listed skills get. Default: `off`. */
      state?: SkillState;
      /** Names are compared in lower case, with a hyphen for each character that a file name cannot hold. */
      isLoose?: boolean;
    }
  | {
      /** A map from the place of a skill's folder to one of the words in `states`. */
      shape: "states";
      states: Readonly<Record<string, SkillState>>;
    }
  | {
      /** A list of `{ name, enabled }` or `{ path, enabled }`, where `path` is that of a `SKILL.md`. */
      shape: "entries";
    }
  | {
      /** A map from tools to `allow`, `ask` or `deny`, or to a map from wildcards to those. The last match counts. */
      shape: "permissions";
      tool: string;
    }
  | {
      /** One value for all skills, or for those in the locations of one `owner` and `scope`. */
      shape: "flag";
      /** The value that activates the switch, either alone or as an item of a list. */
      is: boolean | string;
      /** The state that the skills get. Default: `off`. */
      state?: SkillState;
      owner?: string;
      scope?: SkillLocation["scope"];
    }
);

/** A YAML file in a skill's folder that says how the skill may be used. */
export interface SkillPolicyFile {
  /** The file's path, relative to the skill's folder. */
  path: string;
  /** The path of keys to a flag in the file. If the flag is `false`, the skill is hidden from the model. */
  modelMayInvoke: readonly string[];
  /** If the list at `key` is not empty and does not include `name`, the skill is off for this client. */
  products?: { key: readonly string[]; name: string };
}

/**
 * How a client finds and reads skills. The layout options here apply under the client's own convention, unless a
 * location overrides them.
 */
export interface SkillsProfile extends SkillLayout, SkillDialect {
  evidence?: Evidence;
  /** Highest precedence first. */
  locations?: readonly SkillLocation[];
  /**
   * Orders the clients under the convention `all`, which reads every client's folders. Among folders of one level,
   * such as the project's, a lower rank wins. Clients without a rank come last.
   */
  rank?: number;
  /** The argument syntax that its skills get under the convention `all`. Default: the same as `arguments`. */
  argumentsInAll?: ArgumentSyntax;
  /** The keys in its `settings` files that turn skills off. If two switches name a skill, the later one wins. */
  switches?: readonly SkillSwitch[];
  /** Environment variables that hold settings as JSON, ahead of all files. With `key`, they hold that one setting. */
  settingsVariables?: readonly { name: string; key?: string }[];
  /** Settings that add skills for the client, but that Saddlery does not support. They are reported. */
  unsupportedSettings?: readonly (readonly string[])[];
  policyFile?: SkillPolicyFile;
  /**
   * The path of an HCL-like config file, in the home folder and at the project's root, whose `skill_dirs` lists the
   * client's skill folders. The later wins.
   */
  configFile?: string;
  /** Skills in folders that the host names, as with `skillDirs`, are treated as this client's own. */
  ownsHostFolders?: boolean;
  /** The variable that the option `runtimeRoot` stands for. */
  runtimeRootVariable?: string;
  /** The name of the tool that loads a skill. Default: `skill`. */
  toolName?: string;
  /** A templated skill is not rendered unless the session's role asks for templates. */
  templatesNeedRole?: boolean;
}
