import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { compareText, type Diagnostic, errorMessage } from "@saddlery/contracts";
import { systemCode } from "./read.js";

const MAX_ENTRIES = 200_000;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * The files below a folder whose names match, sorted. A missing folder is empty, and a linked one is read one
 * level deep, so that no cycle goes on. `report` hears of each folder that is passed over.
 */
export function filesBelow(
  folder: string,
  name: RegExp,
  maxDepth = 6,
  report: (diagnostic: Diagnostic) => void = () => {},
): string[] {
  const files: string[] = [];
  let entriesLeft = MAX_ENTRIES;

  function entriesOf(path: string): Dirent[] {
    try {
      return readdirSync(path, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    } catch (error) {
      // Where a folder above is a file, as `.claude` can be, nothing was meant to be here.
      const isAbsent =
        systemCode(error) === "ENOENT" || (systemCode(error) === "ENOTDIR" && !existsSync(path));
      const message = `Cannot list this folder: ${errorMessage(error)}`;
      if (!isAbsent) report({ code: "folder-unreadable", severity: "error", path, message });
      return [];
    }
  }

  function search(parent: string, depthLeft: number, isLinked: boolean): void {
    for (const entry of entriesOf(parent)) {
      entriesLeft--;
      if (entriesLeft < 0) return;
      const path = join(parent, entry.name);
      if (!entry.isDirectory() && name.test(entry.name)) files.push(path);
      else if (!entry.isFile() && entry.name !== "node_modules" && isFolder(path))
        enter(path, entry.isSymbolicLink(), depthLeft, isLinked);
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
  return files;
}
