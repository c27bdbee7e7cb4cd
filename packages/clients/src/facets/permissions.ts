import type { Evidence } from "../place.js";

/** What a client checks before it lets one of its allow rules count. Where a check fails, the call asks. */
export interface AllowLimits {
  /** Paths that no rule can allow writing to. They are patterns as in .gitignore, and match in any letter case. */
  protectedPaths?: readonly string[];
  /** Under a rule with a pattern, the files that these programs name must lie in the working folders. */
  fileCommands?: readonly string[];
  /** Commands that an allow rule with a wildcard never covers. In this list, `*` matches any text. */
  exactOnly?: readonly string[];
  /** The variables that a command may set under a rule with a wildcard. */
  safeVariables?: readonly string[];
}

/** The permission rules in a client's `settings` files. */
export interface PermissionsProfile {
  evidence?: Evidence;
  /**
   * The keys of an object with `allow`, `ask` and `deny` lists in Claude Code's syntax. That object's other
   * settings, and the file's hooks and sandbox, then have Claude Code's meanings too.
   */
  rulesAt?: readonly string[];
  limits?: AllowLimits;
  /** The keys of rules in another syntax, which are reported and not applied. */
  unreadAt?: readonly (readonly string[])[];
}

/** The rules of one of a client's settings files, as written. A policy gives them that client's meanings. */
export interface ClientRules {
  path: string;
  /** The folder that a pattern with one leading slash starts from. */
  anchor: string;
  allow: readonly string[];
  ask: readonly string[];
  deny: readonly string[];
  /** The working folder, and those that the settings add to it. */
  folders: readonly string[];
  /** If true, allow rules do not apply to files outside `folders`. */
  isConfined?: boolean;
  limits?: AllowLimits;
}
