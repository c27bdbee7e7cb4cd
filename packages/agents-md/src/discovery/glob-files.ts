// Finds the files that a project's globs match. The globs are untrusted, so the work is bounded.
import { join, sep } from "node:path";
import type { Files, FolderEntry } from "@saddlery/workspace";
import type { Report } from "../settings/stated.js";

/** The most folder entries that are examined, for all the globs of one prompt together. */
const MAX_ENTRIES = 200_000;
const MAX_DEPTH = 6;
/** A longer glob takes longer to match, so each entry counts once for every this many characters of the glob. */
const USUAL_GLOB_LENGTH = 32;

/** A glob's plain start, and its names from the first that has a wildcard. */
export function splitGlob(glob: string): { start: string; rest: string[] } {
  const names = glob.replaceAll(sep, "/").split("/");
  const index = names.findIndex((name) => /[*?[{]/.test(name));
  if (index < 0) return { start: glob, rest: [] };
  return {
    start: names
      .slice(0, index)
      .map((name) => `${name}/`)
      .join(""),
    rest: names.slice(index),
  };
}

/** Gives the files below a folder that the names of a glob match, sorted. It enters no linked folder. */
export type GlobSearch = (folder: string, names: string[]) => string[];

export async function createGlobSearch(list: Files["list"], report: Report): Promise<GlobSearch> {
  const { globMatcher } = await import("@saddlery/contracts/glob");
  const listings = new Map<string, FolderEntry[]>();
  let entriesLeft = MAX_ENTRIES;

  function entriesOf(folder: string, weight: number): FolderEntry[] {
    if (entriesLeft < 0) return [];
    const entries = listings.get(folder) ?? list(folder) ?? [];
    listings.set(folder, entries);
    entriesLeft -= entries.length * weight;
    if (entriesLeft >= 0) return entries;
    const message = `The search stopped at the limit of ${MAX_ENTRIES} entries, so files may be missing.`;
    report({ code: "entry-limit", severity: "warning", path: folder, message });
    return [];
  }

  return (top, names) => {
    const matches = globMatcher(names.join("/"));
    const weight = Math.ceil(names.join("/").length / USUAL_GLOB_LENGTH);
    // From a `**`, or braces that hold a slash, any folder may lead to a match.
    const open = names.findIndex((name) => name.includes("**") || /\{[^}]*$/.test(name));
    const folderTests = names.slice(0, open < 0 ? -1 : open).map((name) => globMatcher(name));

    function leadsOn(name: string, depth: number): boolean {
      if (name === "node_modules" || name === ".git") return false;
      const test = folderTests[depth];
      if (test) return test(name);
      if (open < 0) return false;
      if (depth < open + MAX_DEPTH) return true;
      const message = `Folders deeper than the limit of ${MAX_DEPTH} are not searched for ${names.join("/")}.`;
      report({ code: "depth-limit", severity: "warning", path: top, message });
      return false;
    }

    function search(steps: string[]): string[] {
      return entriesOf(join(top, ...steps), weight).flatMap(({ name, type }) => {
        const route = [...steps, name];
        if (type === "directory") return leadsOn(name, steps.length) ? search(route) : [];
        return matches(route.join("/")) ? [join(top, ...route)] : [];
      });
    }
    return search([]);
  };
}
