import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "@saddlery/contracts";

/** The files below a folder whose names match, sorted. A linked folder is read one level deep, so no cycle goes on. */
export function filesBelow(folder: string, name: RegExp, maxDepth = 6): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .sort((a, b) => compareText(a.name, b.name))
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (!entry.isDirectory() && name.test(entry.name)) return path;
        return entry.isFile() || maxDepth === 0 || entry.name === "node_modules"
          ? []
          : filesBelow(path, name, entry.isDirectory() ? maxDepth - 1 : 0);
      });
  } catch {
    return [];
  }
}
