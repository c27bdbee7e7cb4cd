import type { Diagnostic, Workspace } from "@saddlery/contracts";

/** What can be installed. */
export type InstallKind = "skill" | "plugin";

/** What every operation takes. */
export interface InstallerOptions {
  workspace: Workspace;
  /** Default: `project`. */
  scope?: "project" | "user";
  /** Overwrite or remove what has been edited here, or was not installed by us. */
  force?: boolean;
  /** Follow a project's lock to folders outside the project that this user did not add. */
  allowOutside?: boolean;
  /** Let git ask for a password on the terminal. Default: it fails instead. */
  interactive?: boolean;
  /** The most files in one skill, plugin or archive. Default: 5,000. */
  maxFiles?: number;
  /** The most bytes in one skill, plugin or archive. One operation may hold eight times as much. Default: 128 MiB. */
  maxBytes?: number;
  signal?: AbortSignal;
  onProgress?: (progress: InstallProgress) => void;
}

/** A step that is about to start. */
export interface InstallProgress {
  step: "fetch" | "read" | "write";
  /** An address without credentials, or the name of a skill or plugin. */
  subject: string;
}

/** A skill or plugin that a source offers. */
export interface InstallChoice {
  name: string;
  description: string;
}

/** What a person should see of a skill or plugin before it is written. Paths are relative to its folder. */
export interface InstallReview {
  kind: InstallKind;
  name: string;
  /** Where it comes from, with the commit or version. */
  source: string;
  /** The source that the lock currently records, if it differs from `source`. */
  previousSource?: string;
  files: number;
  bytes: number;
  /** Files that are executable, start with `#!`, or are named like a program. */
  scripts: string[];
  /** What the Markdown files ask of a client: tools allowed without a prompt, hooks, and commands that run on load. */
  requests: { path: string; description: string }[];
  hiddenText: { path: string; line: number; description: string }[];
  /** A plugin's MCP servers. `runs` is the command line or address, and `settings` its variables and headers. */
  servers: { name: string; runs: string; settings: string[] }[];
  /** How it differs from the folder that it replaces, if there is one. */
  changes?: { added: string[]; changed: string[]; removed: string[] };
}

/** Options for an operation that brings in new content, which the user may need to confirm. */
export interface ConfirmOptions extends InstallerOptions {
  /** Called before anything is written. On false the operation throws `install-declined`. */
  confirm?: (reviews: InstallReview[], diagnostics: Diagnostic[]) => boolean | Promise<boolean>;
}

/** What to take from a source, and how. */
export interface AddOptions extends ConfirmOptions {
  /** A branch, tag or commit of a git source. */
  ref?: string;
  /** The folder to look in, inside the source. */
  path?: string;
  /** Link to a local folder instead of copying it. Its content is then not locked. */
  link?: boolean;
  /** The names of the skills or plugins to install, out of those that the source offers. */
  names?: string[];
  /** Called when the source offers several items and `names` is not set. Returns the names to install. */
  choose?: (found: InstallChoice[]) => string[] | Promise<string[]>;
}

/** What an operation did with one skill or plugin. */
export interface InstalledItem {
  kind: InstallKind;
  name: string;
  path: string;
  outcome: "added" | "updated" | "restored" | "unchanged" | "removed";
  /** The links through which other clients see the item. For a removed item, the links that it had. */
  links: string[];
}

/** What an operation did. */
export interface InstallResult {
  lockPath: string;
  items: InstalledItem[];
  /** What `confirm` was given. */
  reviews: InstallReview[];
  diagnostics: Diagnostic[];
}
