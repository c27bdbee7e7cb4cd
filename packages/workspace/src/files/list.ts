import { join } from "node:path";
import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import type { Files, FolderEntry } from "./files.js";
import { localFiles } from "./local-files.js";
import { unlistable } from "./read.js";

const MAX_ENTRIES = 200_000;

/**
 * Lists the files below a folder whose names match, sorted. A missing folder is empty. A linked folder is read only one
 * level deep, to avoid cycles. `report` is called for each skipped folder. Without `files`, it reads the local disk.
 */
export function filesBelow(
  folder: string,
  name: RegExp,
  maxDepth = 6,
  report: (diagnostic: Diagnostic) => void = () => {},
  files: Files = localFiles({ cwd: folder, home: folder, env: {} }),
): string[] {
  const found: string[] = [];
  let entriesLeft = MAX_ENTRIES;

  /** Gives undefined, and reports, if the file system fails. */
  function attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      const code = error instanceof SaddleryError ? error.code : "folder-unreadable";
      report({ code, severity: "error", path, message: errorMessage(error) });
      return undefined;
    }
  }

  const isFolder = (path: string, { type }: FolderEntry): boolean =>
    type === "directory" || (type === "link" && attempt(path, () => files.stat(path))?.type === "directory");

  function entriesOf(path: string): FolderEntry[] | undefined {
    const entries = files.list(path);
    if (!entries && files.typeOf(path) === "link") throw unlistable("it is a link that leads nowhere.");
    return entries;
  }

  function search(parent: string, depthLeft: number, isLinked: boolean): void {
    for (const entry of attempt(parent, () => entriesOf(parent)) ?? []) {
      entriesLeft--;
      if (entriesLeft < 0) return;
      const path = join(parent, entry.name);
      if (entry.type !== "directory" && name.test(entry.name)) found.push(path);
      else if (entry.name !== "node_modules" && isFolder(path, entry))
        enter(path, entry.type === "link", depthLeft, isLinked);
    }
  }

  function enter(path: string, isLink: boolean, depthLeft: number, isInLinked: boolean): void {
    if (depthLeft > 0 && !isInLinked) {
      search(path, depthLeft - 1, isLink);
      return;
    }
    const limit = isInLinked ? "inside a linked folder" : `deeper than the limit of ${maxDepth}`;
    report({
      code: "depth-limit",
      severity: "warning",
      path,
      message: `This folder is ${limit}, so it is not searched.`,
    });
  }

  search(folder, maxDepth, false);
  const message = `The search stopped at the limit of ${MAX_ENTRIES} entries, so files may be missing.`;
  if (entriesLeft < 0) report({ code: "entry-limit", severity: "warning", path: folder, message });
  return found;
}
