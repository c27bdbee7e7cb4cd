import { relative, sep } from "node:path";
import { filesBelow, isInside } from "@saddlery/workspace";
import type { Origin, Reader } from "./reader.js";

/** A rule that waits for a path that it is for. */
export interface WaitingRule {
  isFor(path: string): boolean;
  load(): Promise<void>;
}

/** Adds the rules in a folder that are for every file, and returns those whose header has `paths`, which start at `base`. */
export async function readRules(
  folder: string,
  base: string,
  origin: Origin,
  reader: Reader,
): Promise<WaitingRule[]> {
  const waiting: WaitingRule[] = [];
  for (const path of filesBelow(folder, /\.md$/i).filter(reader.isNew)) {
    const text = await reader.open(path, origin);
    if (text === undefined) continue;
    const { asList, parseFrontmatter } = await import("@saddlery/frontmatter");
    const { header, body } = await parseFrontmatter(text);
    const globs = asList(header?.paths ?? header?.globs) ?? [];
    if (globs.length === 0) {
      await reader.add(path, body, origin);
      continue;
    }
    const { pathListMatcher } = await import("@saddlery/contracts/glob");
    const matches = pathListMatcher(globs);
    reader.skip(path, origin, "waiting", `it is for ${globs.join(", ")}`);
    waiting.push({
      isFor: (touched) =>
        isInside(base, touched) && matches(relative(base, touched).replaceAll(sep, "/") || "."),
      load: () =>
        reader.add(path, body, { ...origin, governs: `${globs.join(", ")} in ${origin.governs ?? "."}` }),
    });
  }
  return waiting;
}
