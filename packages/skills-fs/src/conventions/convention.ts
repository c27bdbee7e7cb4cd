import { join } from "node:path";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import type { InlineSkill, SkillScope, SkillSource } from "@saddlery/skills-core";
import type { Files, Project, UserFolders } from "@saddlery/workspace";
import type { LocationOptions, SkillLimits } from "../directory.js";

/** What a host adds to a convention. Relative paths start at the workspace's `cwd`. */
export interface ConventionOptions extends SkillLimits {
  /** Skills given in code. They beat all others. */
  inline?: InlineSkill[];
  /** Folders that beat the convention's own. Under `a3s`, a session's folders, of which the later wins. */
  dirs?: string[];
  /** The host's built-in skills, as folders or sources. All others beat them. */
  bundled?: (string | SkillSource)[];
  /** Seshat's runtime root. Default: `SESHAT_RUNTIME_ROOT`, else `~/.config/seshat-cli` and `~/.config/seshat`. */
  runtimeRoot?: string;
  /** A3S's folders for every session of an agent, after those of its config file. */
  agentSkillDirs?: string[];
  /** A3S's config file. Default: `.a3s/config.acl` in the home folder, then in the project. */
  configFile?: string;
  /** Accepted for A3S's sake. It adds nothing. */
  builtinSkills?: boolean;
  /** Where administrators' folders, such as `etc/`, are. Default: the root of the file system. */
  systemRoot?: string;
  /**
   * False spares the search through all of a project's folders, which over an `fs` costs a request for each. A
   * sub-folder's skills then arrive when a file in it is touched. Default: true.
   */
  scanSubfolders?: boolean;
  /** Give the sources a `subscribe`, so that a catalog follows changes. */
  watch?: boolean;
  signal?: AbortSignal;
}

/** A folder that a convention reads. */
export interface Location extends LocationOptions {
  path: string;
  scope: SkillScope;
}

/** The places that locations start from. */
export interface Places extends Project {
  workspace: Workspace;
  files: Files;
  home: string;
  user: UserFolders;
  system: string;
  options: ConventionOptions;
  report(diagnostic: Diagnostic): void;
}

/** One tool's way of finding skills. */
export interface Convention {
  /** What holds in all its locations. */
  reading?: LocationOptions;
  /** Highest precedence first. */
  locations(places: Places): Location[] | Promise<Location[]>;
}

/** `<folder>/skills`, as the folder of the tool `owner`. */
export function skillsIn(scope: SkillScope, owner: string, ...folder: string[]): Location {
  return { scope, owner, path: join(...folder, "skills") };
}

/** `.<tool>/skills` for each tool, folder by folder. */
export function dotFolders(scope: SkillScope, folders: string[], tools: string[]): Location[] {
  return folders.flatMap((folder) => tools.map((tool) => skillsIn(scope, tool, folder, `.${tool}`)));
}
