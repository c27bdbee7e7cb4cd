import { join } from "node:path";
import { switchedOff } from "../settings/left-out.js";
import type { Plan } from "../settings/plan.js";
import type { Origin } from "./origin.js";
import type { Reader } from "./reader.js";

/** True for a broken link too, which is worth reporting. */
export function isPresent(reader: Reader, path: string): boolean {
  const type = reader.attempt(path, () => reader.files.typeOf(path));
  return type !== undefined && type !== "directory";
}

/** False if the first folder of a name is missing. Over a `FileSystem`, one listing answers this for every name. */
export function mayExist(reader: Reader, folder: string, name: string): boolean {
  const start = join(folder, name.split(/[\\/]/, 1)[0] ?? name);
  return reader.attempt(start, () => reader.files.typeOf(start)) !== undefined;
}

export interface Candidates {
  paths: string[];
  originOf(path: string): Origin;
  emptyCounts?: boolean;
  /** Returns a file that supersedes all of `paths`, if there is one. It is called only if one of them exists. */
  rival?(): string | undefined;
}

/** Reads the first of some files that has content. */
export async function readFirst(reader: Reader, plan: Plan, candidates: Candidates): Promise<void> {
  const { paths, originOf, emptyCounts, rival } = candidates;
  const present = [...new Set(paths)].filter((path) => isPresent(reader, path));
  if (present.length === 0 || !present.map(reader.isNew).every(Boolean)) return;
  const realPath = (path: string): string | undefined =>
    reader.attempt(path, () => reader.files.realPath(path));
  let winner = rival?.();
  for (const path of present) {
    const origin = originOf(path);
    const offBecause = switchedOff(plan, path);
    if (offBecause) reader.skip(path, origin, "refused", offBecause);
    if (offBecause || reader.leavesOut(path, origin)) continue;
    if (winner) {
      const status = realPath(path) === realPath(winner) ? "duplicate" : "shadowed";
      reader.skip(path, origin, status, `${winner} takes its place`);
      continue;
    }
    const text = await reader.open(path, origin);
    if (reader.isUnanswered(path)) {
      // The file system did not answer. The file may have content, so do not fall back to the next name, and try
      // again when the agent next touches a file.
      for (const other of present) reader.progress.offered.delete(other);
      return;
    }
    if (text === undefined) continue;
    if (emptyCounts || text.trim() !== "") winner = path;
    await reader.add(path, text, origin);
  }
}
