import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Workspace } from "@saddlery/contracts";

const MAX_LINKS = 40;

/**
 * A file's identity: its path with every link resolved, and `..` applied after the link before it, as
 * the system does. Works for a path that does not exist yet, and follows a dangling link.
 */
export function realPath(path: string): string {
  let linksLeft = MAX_LINKS;
  const follow = (current: string): string => {
    const real = existingRealPath(current);
    if (real !== undefined) return real;
    if (dirname(current) === current) return resolve(current);
    const parent = follow(dirname(current));
    const candidate = join(parent, basename(current));
    const target = linkTarget(candidate);
    if (target === undefined || linksLeft <= 0) return candidate;
    linksLeft--;
    return follow(isAbsolute(target) ? target : parent + sep + target);
  };
  return follow(path);
}

/** Checks existence first, since discovery resolves about a hundred missing paths and a thrown error is far slower. */
function existingRealPath(path: string): string | undefined {
  try {
    return existsSync(path) ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Returns a symlink's target as written, or undefined if `path` is not a symlink. */
export function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether `path` is `folder` or lies below it. Compares text: resolve links first where they matter. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Makes a path absolute: `~` is the workspace's home, and anything relative starts at `base`. */
export function expandPath(path: string, workspace: Workspace, base: string = workspace.cwd): string {
  return /^~(?=$|[\\/])/.test(path) ? join(workspace.home, path.slice(1)) : resolve(base, path);
}

/** The folder that an environment variable names, made absolute. Undefined if it is unset or empty. */
export function folderFromEnv(workspace: Workspace, variable: string): string | undefined {
  const value = workspace.env[variable];
  return value ? expandPath(value, workspace) : undefined;
}
