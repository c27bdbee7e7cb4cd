// Where one scope keeps its lock, its skills and its plugins.
import { join } from "node:path";
import type { Workspace } from "@saddlery/contracts";
import { checkProjectLinks, findProject, realPath, requireLocalDisk } from "@saddlery/workspace";
import type { InstallerOptions, InstallKind } from "../types.js";

export interface Layout {
  workspace: Workspace;
  scope: "project" | "user";
  /** The real path of the project's root, or of the home folder. */
  root: string;
  lockPath: string;
  /**
   * The staging folder. It is outside the folders that clients read, so that none of them loads a half-written item.
   */
  staging: string;
}

export function layoutOf({ workspace, scope: asked = "project" }: InstallerOptions): Layout {
  requireLocalDisk(workspace, "Installing");
  const home = realPath(workspace.home);
  const root = asked === "user" ? home : findProject(workspace).root;
  // A project at the home folder shares the user's folders, so it must use the user's lock too.
  const scope = root === home ? "user" : asked;
  const lockPath = join(root, scope === "user" ? ".agents" : "", "saddlery.lock");
  const layout = { workspace, scope, root, lockPath, staging: join(root, ".agents", ".saddlery-install") };
  checkLinks(layout, lockPath);
  return layout;
}

/** Throws if a project's link leads `path` out of that project. The user's own links may lead anywhere. */
export function checkLinks({ scope, workspace }: Layout, path: string): void {
  if (scope === "project") checkProjectLinks(path, workspace);
}

export const folderOf = ({ root }: Layout, kind: InstallKind): string => join(root, ".agents", `${kind}s`);

export function placeOf(layout: Layout, { kind, name }: { kind: InstallKind; name: string }): string {
  return join(folderOf(layout, kind), name);
}
