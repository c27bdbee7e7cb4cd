import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Workspace } from "@saddlery/contracts";
import { filesOf } from "../files/files.js";

/** Returns the workspace of this process, with `overrides` applied. */
export function currentWorkspace(overrides: Partial<Workspace> = {}): Workspace {
  return {
    cwd: resolve(overrides.cwd ?? "."),
    home: overrides.home ?? homedir(),
    env: overrides.env ?? { ...process.env },
    platform: overrides.platform ?? process.platform,
    ...(overrides.fs && { fs: overrides.fs, trustHome: overrides.trustHome }),
    ...(overrides.store && { store: overrides.store }),
  };
}

/** The project around a workspace's `cwd`. All paths are real paths. */
export interface Project {
  /** The nearest folder that holds `.git` (a folder, or a worktree's file); with none, `cwd`. */
  root: string;
  /** Every folder from `cwd` up to `root`. */
  folders: string[];
  hasGit: boolean;
}

/** Finds the project that a workspace is in. For one with an `fs`, call it inside `readFiles`, with `files.workspace`. */
export function findProject(workspace: Workspace): Project {
  const files = filesOf(workspace);
  const cwd = files.realPath(workspace.cwd);
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (files.stat(join(folder, ".git"))) return { root: folder, folders, hasGit: true };
  }
  return { root: cwd, folders: [cwd], hasGit: false };
}

/** Where a user's own files go. */
export interface UserFolders {
  /** `$XDG_CONFIG_HOME` or `~/.config`, which other tools share. */
  xdgConfig: string;
  /** Saddlery's settings, skills and global instructions. */
  config: string;
  /** Approvals and logins. */
  state: string;
  /** Cached data, which is safe to delete. */
  cache: string;
}

/** The XDG folders, on every system. A relative value is ignored, as the XDG specification says. */
export function userFolders({ home, env }: Workspace): UserFolders {
  const base = (variable: string, fallback: string): string => {
    const value = env[variable];
    return value && isAbsolute(value) ? value : join(home, fallback);
  };
  const xdgConfig = base("XDG_CONFIG_HOME", ".config");
  return {
    xdgConfig,
    config: join(xdgConfig, "saddlery"),
    state: join(base("XDG_STATE_HOME", ".local/state"), "saddlery"),
    cache: join(base("XDG_CACHE_HOME", ".cache"), "saddlery"),
  };
}
