import { dirname, relative, sep } from "node:path";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { findProject } from "./locations.js";
import { isInside, realPath } from "./paths.js";

/** Where `path` would lead if `folder`, a real path, held no links. Undefined if it does not go through `folder`. */
function pathThrough(folder: string, path: string): string | undefined {
  let found: string | undefined;
  for (let current = path; dirname(current) !== current; current = dirname(current)) {
    const parent = realPath(dirname(current));
    // The outermost match counts, since the folder's own links lie below it.
    if (isInside(folder, parent))
      found = `${parent === sep ? "" : parent}${sep}${relative(dirname(current), path)}`;
  }
  return found;
}

/**
 * Returns the folder that links on `path` must stay in, normally the project's root. A repository that contains the
 * home folder also contains everything unpacked there, so the boundary is then the nearest folder from `cwd` upward
 * that `path` goes through.
 */
function boundaryFor(path: string, workspace: Workspace, home: string): string {
  const { root, folders } = findProject(workspace);
  if (!isInside(root, home)) return root;
  return folders.find((folder) => pathThrough(folder, path) !== undefined) ?? root;
}

/**
 * Throws `path-outside` if a link in the workspace's project leads `path` out of the project, or into its
 * `.git`. With `links: "none"`, as for secrets, it throws `link-refused` for any other link on the way too.
 * A path that does not go through the project passes. So does one in a home folder that the project
 * contains, since those links are the user's own, unless it lies in a folder below home that holds `cwd`.
 */
export function checkProjectLinks(
  path: string,
  workspace: Workspace,
  links: "inside" | "none" = "inside",
): void {
  const home = realPath(workspace.home);
  const root = boundaryFor(path, workspace, home);
  const direct = pathThrough(root, path);
  const target = realPath(path);
  if (direct === undefined || direct === target) return;
  if (isInside(root, home) && isInside(home, direct)) return;
  if (!isInside(root, target) || relative(root, target).toLowerCase().split(sep).includes(".git")) {
    throw new SaddleryError(
      "path-outside",
      `${path} leads outside the project's own files, to ${target}. Remove that link first.`,
    );
  }
  if (links === "none") {
    throw new SaddleryError(
      "link-refused",
      `${path} leads to ${target}, and a project's secrets are kept in no linked file. Remove that link first.`,
    );
  }
}
