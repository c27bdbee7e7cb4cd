import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { compareText } from "@saddlery/contracts";
import { isInside } from "@saddlery/workspace";
import type { Origin, Reader } from "./reader.js";

const MAX_DEPTH = 6;

/** A rule that waits for a path that it is for. */
export interface WaitingRule {
  isFor(path: string): boolean;
  load(): Promise<void>;
}

function markdownIn(folder: string, depth = 0): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .sort((a, b) => compareText(a.name, b.name))
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (/\.md$/i.test(entry.name) && !entry.isDirectory()) return path;
        return !entry.isFile() && depth < MAX_DEPTH
          ? markdownIn(path, entry.isDirectory() ? depth + 1 : MAX_DEPTH)
          : [];
      });
  } catch {
    return [];
  }
}

/** Adds the rules in a folder that are for every file, and returns those whose header has `paths`, which start at `base`. */
export async function readRules(
  folder: string,
  base: string,
  origin: Origin,
  reader: Reader,
): Promise<WaitingRule[]> {
  const waiting: WaitingRule[] = [];
  for (const path of markdownIn(folder).filter(reader.isNew)) {
    const text = await reader.open(path, origin);
    if (text === undefined) continue;
    const { asList, parseFrontmatter } = await import("@saddlery/frontmatter");
    const { header, body } = await parseFrontmatter(text);
    const globs = asList(header?.paths ?? header?.globs) ?? [];
    if (globs.length === 0) {
      await reader.add(path, body, origin);
      continue;
    }
    const { default: picomatch } = await import("picomatch");
    const [wanted = [], ignore = []] = [false, true].map((isNegated) =>
      globs
        .filter((glob) => glob.startsWith("!") === isNegated)
        .map((glob) => glob.replace(/^!?(\.?\/)?|\/$/g, ""))
        .filter(Boolean)
        .flatMap((glob) => [glob, `${glob}/**`]),
    );
    const matches = picomatch(wanted.length > 0 ? wanted : "**", { dot: true, ignore });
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
