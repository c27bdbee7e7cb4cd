/**
 * A folder, or several, that every workspace has.
 *
 * - `cwd`: the working folder.
 * - `root`: the project's root, which is the nearest folder with `.git`, or else `cwd`.
 * - `upward`: each folder from `cwd` up to `root`.
 * - `enclosing`: as `upward` in a repository. Outside one, each folder from `cwd` up that is not the home folder or above it.
 * - `ancestors`: each folder from `cwd` up to the top of the file system.
 * - `mainCheckout`: the checkout that a git worktree was made from, or else `root`.
 * - `home`: the user's home folder.
 * - `xdgConfig`: `$XDG_CONFIG_HOME`, or else `~/.config`, on every system.
 * - `appData`: where desktop programs keep settings. On Linux that is `xdgConfig`.
 * - `system`: the top of the file system, which holds `etc`.
 */
export type Base =
  | "cwd"
  | "root"
  | "upward"
  | "enclosing"
  | "ancestors"
  | "mainCheckout"
  | "home"
  | "xdgConfig"
  | "appData"
  | "system";

/** Where a client keeps something, as in `{ in: "home", path: ".acme/skills" }`. It can stand for several paths. */
export interface Place {
  /** The folder that `path` is relative to. Without it, the place exists only while its `variable` is set. */
  in?: Base | Place;
  /**
   * One or more relative paths, written with `/`. If `in` stands for several folders, all paths are tried in the
   * first folder, then all in the next. A last segment such as `*.json` matches all such files in its folder, in
   * reverse order of name.
   */
  path?: string | readonly string[];
  /** An environment variable that, when set, names this place instead. */
  variable?: string;
  /** The variable holds several paths, separated as in `PATH`. */
  variableIsList?: boolean;
  /** Environment variables, any of which turns this place off when it is `1` or `true`. */
  unless?: readonly string[];
  /** Turns this place off if the project's root contains this path, as when a worktree has its own copy of a folder. */
  unlessRootHas?: string;
  /** Used instead of this place on macOS. */
  darwin?: Place;
  /** Used instead of this place on Windows. */
  win32?: Place;
}

/**
 * A place, and who controls it: an administrator (`managed`), the user, or the project. A project's files may come
 * from anyone, so they are not trusted.
 */
export interface ScopedPlace extends Place {
  scope: "managed" | "user" | "project";
}

/**
 * How a part of a profile was checked.
 *
 * - `run`: compared with the real program.
 * - `read`: taken from its maker's documentation or source.
 * - `unconfirmed`: known only at second hand.
 */
export type Evidence = "run" | "read" | "unconfirmed";
