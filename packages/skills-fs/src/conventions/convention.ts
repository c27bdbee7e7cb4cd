import {
  type Client,
  type ClientProfile,
  clientProfiles,
  profileOf,
  type SkillLocation,
} from "@saddlery/clients";
import { type Diagnostic, SaddleryError, type Workspace } from "@saddlery/contracts";
import type { InlineSkill, SkillScope, SkillSource } from "@saddlery/skills-core";
import type { Files, PlaceFinder } from "@saddlery/workspace";
import type { LocationOptions, SkillLimits } from "../directory.js";

/** `all` and some clients' names. `conventionSources` also takes the name of any other profile that has skills. */
export const conventionNames = [
  "all",
  "seshat",
  "seepient",
  "a-society",
  "mew",
  "a3s",
  "claude",
  "codex",
  "gemini",
  "opencode",
] as const;

/** One tool's way of finding skills, or `all` of them together. */
export type ConventionName = (typeof conventionNames)[number];

/** What a host adds to a convention. Relative paths start at the workspace's `cwd`. */
export interface ConventionOptions extends SkillLimits {
  /** Skills given in code. They have the highest precedence. */
  inline?: InlineSkill[];
  /** Folders that take precedence over the convention's own. Under `a3s` they are a session's, and the later wins. */
  dirs?: string[];
  /** The host's built-in skills, as folders or sources. They have the lowest precedence. */
  bundled?: (string | SkillSource)[];
  /** Clients of your own, which `all` reads too. One with a known client's `name` takes its place. */
  profiles?: readonly ClientProfile[];
  /** Seshat's runtime root. Default: `SESHAT_RUNTIME_ROOT`, else `~/.config/seshat-cli` and `~/.config/seshat`. */
  runtimeRoot?: string;
  /** A3S's folders for every session of an agent, after those of its config file. */
  agentSkillDirs?: string[];
  /** A3S's config file. Default: `.a3s/config.acl` in the home folder, then in the project. */
  configFile?: string;
  /** Has no effect. It is accepted for compatibility with A3S. */
  builtinSkills?: boolean;
  /** Where administrators' folders, such as `etc/`, are. Default: the root of the file system. */
  systemRoot?: string;
  /**
   * Set to false to skip searching all of a project's folders, which over an `fs` costs a request for each. A
   * sub-folder's skills are then loaded when a file in it is touched. Default: true.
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
  /** Its `owner`, and those of the other locations that lead to the same folder. */
  owners?: (string | undefined)[];
}

/** The context for resolving a profile's locations to folders. */
export interface Places {
  workspace: Workspace;
  files: Files;
  /** The project's root folder. */
  root: string;
  /** The project's root is the home folder. */
  isInHome: boolean;
  find: PlaceFinder;
  options: ConventionOptions;
  report(diagnostic: Diagnostic): void;
}

/** One client's way of finding skills, or that of all together. */
export interface Convention {
  name: string;
  /** Absent for `all`. */
  profile?: ClientProfile;
  /** The clients whose folders and switches it reads. */
  profiles: readonly ClientProfile[];
}

/** A location, and the client that names it. */
export interface Entry {
  profile: ClientProfile;
  location: SkillLocation;
}

export const shortNameOf = ({ name, shortName }: ClientProfile): string => shortName ?? name;

/** Throws `convention-unknown` for a name that leads to no client with skills. */
export function conventionOf(client: Client, options: ConventionOptions): Convention {
  const own = (options.profiles ?? []).map(profileOf);
  // A profile of the user's own takes the place of the known one of its name.
  const known = clientProfiles.map((profile) => own.find(({ name }) => name === profile.name) ?? profile);
  const profiles = [...new Set([...known, ...own])].filter(({ skills }) => skills);
  if (client === "all") return { name: client, profiles };
  const isNamed = (profile: ClientProfile): boolean =>
    [profile.name, profile.shortName, ...(profile.aliases ?? [])].some((name) => name === client);
  const profile = typeof client === "string" ? profiles.find(isNamed) : profileOf(client);
  if (profile) return { name: shortNameOf(profile), profile, profiles: [profile] };
  const names = new Set([...conventionNames, ...profiles.map(shortNameOf)]);
  throw new SaddleryError(
    "convention-unknown",
    `There is no convention "${client}". Choose one of: ${[...names].join(", ")}.`,
  );
}

/** Groups adjacent entries that start from the same base folders, so that their folders can be interleaved. */
export function inTurns(entries: Entry[]): Entry[][] {
  const groups: Entry[][] = [];
  let lastStart: string | undefined;
  for (const entry of entries) {
    const { in: from, scope, kind } = entry.location;
    const start = from && JSON.stringify([from, scope, kind]);
    if (start === undefined || start !== lastStart) groups.push([]);
    groups.at(-1)?.push(entry);
    lastStart = start;
  }
  return groups;
}
