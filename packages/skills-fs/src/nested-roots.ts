import { existsSync } from "node:fs";
import { join } from "node:path";
import { entriesOf, entryLimit, type Traversal } from "./walk.js";

const GENERATED = new Set([
  "node_modules",
  "vendor",
  "dist",
  "build",
  "target",
  "bin",
  "obj",
  "venv",
  "__pycache__",
]);

/** Finds `<tool folder>/skills` in the sub-folders of a monorepo, in sorted order. Follows no link on the way. */
export function nestedRoots(project: string, toolFolders: readonly string[], traversal: Traversal): string[] {
  const roots: string[] = [];
  let entriesSeen = 0;
  const search = (folder: string, depth: number): void => {
    if (entriesSeen > traversal.maxEntries) return;
    traversal.onFolder?.(folder);
    // An unreadable folder somewhere in a project is no news about its skills.
    const entries = entriesOf(folder, () => {});
    entriesSeen += entries.length;
    for (const toolFolder of depth > 0 ? toolFolders : []) {
      if (!entries.some(({ name }) => name === toolFolder)) continue;
      traversal.onFolder?.(join(folder, toolFolder));
      if (existsSync(join(folder, toolFolder, "skills"))) roots.push(join(folder, toolFolder, "skills"));
    }
    for (const entry of depth < traversal.maxDepth ? entries : []) {
      if (entry.isDirectory() && !entry.name.startsWith(".") && !GENERATED.has(entry.name))
        search(join(folder, entry.name), depth + 1);
    }
  };
  search(project, 0);
  if (entriesSeen > traversal.maxEntries) traversal.report(entryLimit(project, traversal.maxEntries));
  return roots;
}
