// Finds the folders of sources on this machine.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { isRecord, SaddleryError } from "@saddlery/contracts";
import { type Approval, isInside, openTrustStore, readText, realPath } from "@saddlery/workspace";
import type { Layout } from "../state/layout.js";
import type { FolderSource, NpmSource, Source } from "./source.js";

export const realFolderOf = ({ root }: Layout, source: FolderSource): string =>
  realPath(resolve(root, source.folder, source.path ?? ""));

/**
 * The real path of the local folder that a source points to. Undefined for a remote source, or a package in a
 * package manager's store.
 */
function folderNamedBy(layout: Layout, source: Source): string | undefined {
  if (source.type === "folder") return realFolderOf(layout, source);
  if (source.type !== "npm") return undefined;
  // A project can put a link to any folder in node_modules, so check the real path. One that is still inside a
  // node_modules, as in a package manager's store, holds only published files.
  const { folder } = findPackage(layout, source);
  return folder.split(sep).includes("node_modules") ? undefined : folder;
}

/**
 * Returns the approval that a project's lock needs before it may use this source. Undefined if none is needed, as for a
 * folder inside the project.
 */
export function outsideApproval(
  layout: Layout,
  source: Source,
): (Approval & { content: string }) | undefined {
  const folder = layout.scope === "project" ? folderNamedBy(layout, source) : undefined;
  if (folder === undefined) return undefined;
  const isOwn = isInside(layout.root, folder) && !isInside(join(layout.root, ".git"), folder);
  return isOwn ? undefined : { id: `install-folder:${folder}`, content: folder };
}

/** Throws for a source in a folder outside the project that this user has not added. */
export async function checkOutside(layout: Layout, source: Source): Promise<void> {
  const approval = outsideApproval(layout, source);
  if (!approval || (await openTrustStore(layout.workspace).isApproved(approval))) return;
  throw new SaddleryError(
    "source-outside",
    `The project asks for ${approval.content}, which is outside it. If you trust that, pass --allow-outside.`,
  );
}

/** The real folder of a source. Throws if there is none. */
export function sourceFolder(layout: Layout, source: FolderSource): string {
  const folder = realFolderOf(layout, source);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new SaddleryError(
      "source-not-found",
      `There is no folder ${folder}. Put it back, or remove what came from it.`,
    );
  return folder;
}

function versionIn(manifest: string): string | undefined {
  try {
    const data: unknown = JSON.parse(readText(manifest) ?? "");
    return isRecord(data) && typeof data.version === "string" ? data.version : undefined;
  } catch {
    return undefined;
  }
}

/** Finds an installed dependency as Node would. No package manager is run. */
export function findPackage({ workspace }: Layout, source: NpmSource): { folder: string; version?: string } {
  for (let parent = workspace.cwd; ; parent = dirname(parent)) {
    const folder = join(parent, "node_modules", source.package);
    const manifest = join(folder, "package.json");
    if (existsSync(manifest)) return { folder: realPath(folder), version: versionIn(manifest) };
    if (dirname(parent) === parent) break;
  }
  throw new SaddleryError(
    "source-not-found",
    `The package ${source.package} is not in node_modules. Install it with your package manager first.`,
  );
}
