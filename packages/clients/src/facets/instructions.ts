import type { Evidence, Place, ScopedPlace } from "../place.js";

/** Options for one entry of a profile's `global`, `project` or `nested` list. */
export interface InstructionEntryOptions {
  /** Limits a project entry to these folders. Default: every folder that is read. */
  in?: readonly ("root" | "cwd")[];
  /** The file is not checked in, so a worktree inside its main checkout also reads the main checkout's copy. */
  isUntracked?: boolean;
  /** A global entry that an administrator wrote. No exclusion applies to it. */
  isManaged?: boolean;
  /** False if `@path` is plain text here, though the client has imports. */
  imports?: false;
  /** Replaces the profile's `strips`. */
  strips?: InstructionsProfile["strips"];
  /** Skips a file whose text is already in the prompt. */
  skipsRepeats?: boolean;
  /** The preset `all` reads this entry too, after its own files. It reports the entries that it does not read. */
  inAll?: boolean;
}

/** Alternative files. Only the first that has content is read. */
export interface InstructionFiles<Where> extends InstructionEntryOptions {
  files: readonly Where[];
  /** An empty file also counts as the first, so the later alternatives are not read. */
  emptyCounts?: boolean;
  /** The files are skipped if one of these exists in their own folder, or in a folder that is read at the start. */
  unless?: readonly string[];
}

/**
 * A field of a rule's header that says when it applies.
 *
 * - `paths`, `applyTo`, `globs`: the files that it is for.
 * - `alwaysApply`: true for always. False, without globs, for only when asked.
 * - `trigger`: `always_on`, `glob`, `manual` or `model_decision`.
 * - `inclusion`: `always`, `fileMatch` (with `fileMatchPattern`), `manual` or `auto`.
 */
export type RuleField = "paths" | "applyTo" | "globs" | "alwaysApply" | "trigger" | "inclusion";

/** A folder of rules, one to a file. */
export interface RuleFolder<Where> extends InstructionEntryOptions {
  rules: Where;
  /** The file name suffixes of rules. Default: `.md`, in any letter case. */
  endings?: readonly string[];
  /** If true, sub-folders are not searched. */
  isFlat?: boolean;
  /** Sub-folders that hold something else than rules. */
  except?: readonly string[];
  /** The fields that the client understands. Default: all. With none, a header is part of the text. */
  fields?: readonly RuleField[];
  /** When a rule applies if its header does not say. Default: `always`. */
  unmarked?: "always" | "manual";
  /** A rule that has only these globs loads at the start. */
  globsForAll?: readonly string[];
  /**
   * - `gitignore`, the default: a glob without a slash matches at any depth.
   * - `gitignore-folders`: the same, once a final `/**` is dropped, so `lib/**` matches every `lib`.
   * - `whole-path`: a glob must match from the rule's own project folder on.
   */
  globStyle?: "gitignore" | "gitignore-folders" | "whole-path";
}

/** What a client looks for in a project's folder. A string is the name of one file. */
export type ProjectInstructions = string | InstructionFiles<string> | RuleFolder<string>;

/** How `@path` brings in another file. */
export interface InstructionImports {
  /** The maximum depth of nested imports. */
  depth: number;
  /**
   * How strictly an import must be written. By default it may stand in brackets, or have spaces if it has its own line.
   *
   * - `word`: one word, which may be emphasized or followed by punctuation.
   * - `exact`: all from one space to the next, starting with a letter, a dot or a slash.
   */
  spelling?: "word" | "exact";
  /** A path that starts with `/` or `~` is not followed. */
  onlyRelative?: boolean;
  /** A project's file imports only from `cwd` and below, unless the host allows more. */
  onlyInCwd?: boolean;
  /** A global file imports only from its own folder, or from the repository that it is in. */
  confinesGlobal?: boolean;
  /** An imported file whose header has `globs` is loaded only once a matching file is touched. */
  waitsForGlobs?: boolean;
}

/** A value in a client's settings. The first file that has it counts, unless the setting says otherwise. */
export interface InstructionSetting {
  /**
   * The path of keys to the value. `{project}` stands for the path of `cwd`, else of the root, else of its main
   * checkout.
   */
  key: readonly string[];
  /** The client ignores this setting in a project's files. */
  ignoresProject?: boolean;
}

/** A setting or a variable that turns files off or on. */
export interface InstructionSwitch {
  /** The setting, and the values of it that activate this switch. */
  setting?: InstructionSetting & { is: readonly (string | boolean)[] };
  /** Environment variables. The switch is active if any of them is `1` or `true`. */
  variables?: readonly string[];
  /** Files with these names are not looked for. They can still be imported. */
  stopsFiles?: readonly string[];
  /** No folder of rules is read. */
  stopsRules?: boolean;
  /** Nothing from these scopes is read. */
  stopsScopes?: readonly ScopedPlace["scope"][];
  /** Each entry's `unless` is ignored, so its files are read even if one of those other files exists. */
  liftsUnless?: boolean;
}

/** The settings that change which instructions a client reads. They are in the profile's `settings` files. */
export interface InstructionSettings {
  /** Globs of absolute paths that are not read. The lists of all files add up. */
  excludes?: InstructionSetting;
  /** Names of files that are tried after those of the first entry of `project`. */
  fallbackNames?: InstructionSetting;
  /** Names of files that are read before the entries of `project`, and in `globalFolder`. */
  fileNames?: InstructionSetting & { globalFolder?: Place; replaces?: readonly string[] };
  /** Paths, globs and URLs of more files. Relative ones are tried in each folder. The lists of all files add up. */
  listed?: InstructionSetting;
  /** A map from a folder of rules to whether it is read. A new folder is read like the first that `project` has. */
  ruleFolders?: InstructionSetting;
  /** Names that mark the top folder, in place of `.git`. */
  rootMarkers?: InstructionSetting;
  /** Replaces `maxProjectBytes`. */
  maxProjectBytes?: InstructionSetting;
  switches?: readonly InstructionSwitch[];
  /** Settings and variables that add instructions in a way that Saddlery does not support. They are reported if set. */
  unsupported?: readonly (InstructionSetting | { variable: string })[];
}

/** How a client finds and reads instruction files and rules. */
export interface InstructionsProfile {
  evidence?: Evidence;
  /** What applies in every project, in the order of the prompt. */
  global?: readonly (InstructionFiles<Place> | RuleFolder<Place>)[];
  /** What is read at the start, in each folder from the root to `cwd`. Default: `AGENTS.md`. */
  project?: readonly ProjectInstructions[];
  /** What is read in other folders, once a file in them is touched. Default: as `project`. */
  nested?: readonly ProjectInstructions[];
  /** Also read the folders above the root: all, those up to the home folder, or all if there is no repository. */
  ancestors?: "all" | "home" | "without-git";
  /** Only touching a file in or below `cwd` loads more instructions, and the globs of global rules start at `cwd`. */
  staysInCwd?: boolean;
  /**
   * The order of the project's files in the prompt. The nearest prevails in any order.
   *
   * - `root-first`, the default, and `nearest-first`: folder by folder.
   * - `by-path`: sorted by their paths, at the start.
   * - `by-entry`: the first entry in every folder, then the second.
   */
  order?: "root-first" | "nearest-first" | "by-path" | "by-entry";
  /**
   * When a file is touched, a nested folder's rules come right after that folder's files, and so before the rules of
   * the folders above.
   */
  keepsRulesWithFolder?: boolean;
  /** What is taken out of each file: its YAML header, and HTML comments that stand as blocks of their own. */
  strips?: readonly ("header" | "comments")[];
  /** Without this, `@path` is plain text. */
  imports?: InstructionImports;
  /** The limit on the size of all the project's files together. Files get their space in the order of the prompt. */
  maxProjectBytes?: number;
  settings?: InstructionSettings;
  /** Also reads the known clients' `inAll` entries and settings, and reports the rest of their files. */
  includesOthers?: boolean;
}
