import { relative, sep } from "node:path";
import { type Diagnostic, isRecord } from "@saddlery/contracts";
import { filesBelow, isInside } from "@saddlery/workspace";
import type { Origin, Reader } from "./reader.js";

/** A rule that waits for a path that it is for. */
export interface WaitingRule {
  isFor(path: string): boolean;
  load(reader: Reader): Promise<void>;
}

const pathsFault = (path: string): Diagnostic => ({
  code: "rule-paths-invalid",
  severity: "error",
  path,
  message: '"paths" must be a list of globs. Put each glob in quotes.',
});

/** Adds the rules in a folder that are for every file, and returns those whose header has `paths`, which start at `base`. */
export async function readRules(
  folder: string,
  base: string,
  origin: Origin,
  reader: Reader,
): Promise<WaitingRule[]> {
  const waiting: WaitingRule[] = [];
  const firstPaths = new Map<string, string>();
  // A folder is listed again for each touched file, since rules may be added. Its faults are reported once.
  const paths = filesBelow(
    folder,
    /\.md$/i,
    undefined,
    reader.isNew(folder) ? reader.report : undefined,
    reader.files,
  );
  for (const path of paths.filter(reader.isNew)) {
    // Thousands of links can lead to one large file.
    const identity = reader.attempt(path, () => reader.files.identityOf(path));
    if (identity === undefined) continue;
    const first = firstPaths.get(identity);
    if (first !== undefined) {
      reader.skip(path, origin, "duplicate", `it is the same file as ${first}`);
      continue;
    }
    firstPaths.set(identity, path);
    const text = await reader.open(path, origin);
    if (text === undefined) continue;
    const { asList, parseFrontmatter } = await import("@saddlery/frontmatter");
    const { header, body, diagnostics } = await parseFrontmatter(text, { path });
    // Without its header, nothing says which files a rule is for.
    const written = header?.paths ?? header?.globs;
    const refusal = isRecord(written)
      ? pathsFault(path)
      : diagnostics.find(({ severity }) => severity === "error");
    if (refusal) {
      reader.report(refusal);
      reader.skip(path, origin, "refused", refusal.message);
      continue;
    }
    const globs = asList(written) ?? [];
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
      load: (later) =>
        later.add(path, body, { ...origin, governs: `${globs.join(", ")} in ${origin.governs ?? "."}` }),
    });
  }
  return waiting;
}
