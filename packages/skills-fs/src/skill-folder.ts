import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { isInside, readBytes, realPath } from "@saddlery/workspace";
import { entriesOf } from "./walk.js";

/** The regular files in a skill's folder, as sorted relative paths. No link is followed out of it. */
export function* filesIn(
  folder: string,
  skip: readonly string[],
  report: (diagnostic: Diagnostic) => void,
): Generator<string> {
  const realFolder = realPath(folder);
  function* list(prefix: string, ancestors: string[]): Generator<string> {
    for (const entry of entriesOf(join(folder, prefix), report)) {
      if (skip.includes(entry.name)) continue;
      const path = join(folder, prefix, entry.name);
      const real = entry.isFile() ? path : realPath(path);
      const isLink = entry.isSymbolicLink();
      const followable = !isLink || (isInside(realFolder, real) && !ancestors.includes(real));
      const kind = isLink && followable ? statOrNothing(real) : entry;
      if (kind?.isFile()) yield prefix + entry.name;
      else if (kind?.isDirectory()) yield* list(`${prefix}${entry.name}/`, [...ancestors, real]);
      else
        report({
          code: "file-left-out",
          severity: "warning",
          path,
          message: "This is not a regular file inside the skill's folder, so it is left out.",
        });
    }
  }
  yield* list("", [realFolder]);
}

function statOrNothing(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Reads a file of a skill, unless its real path is outside the skill's folder. */
export function readFileIn(folder: string, path: string, maxBytes: number): Uint8Array {
  const real = realPath(resolve(folder, path));
  if (!isInside(realPath(folder), real)) {
    throw new SaddleryError(
      "path-outside",
      `"${path}" is outside the skill's folder. Give a path that the skill lists.`,
    );
  }
  const bytes = readBytes(real, { maxBytes });
  if (!bytes) throw new SaddleryError("file-not-found", `There is no "${path}" in ${folder}.`);
  return bytes;
}
