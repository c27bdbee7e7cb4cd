import { join } from "node:path";
import { expect, test } from "vitest";
import { tree } from "#testing";
import { recordRelease, releaseBreaks } from "./releases.js";
import type { Surface } from "./surface.js";

function surface(members: string, flags: string[] = [], routes: string[] = []): Surface {
  const folder = tree({
    "pkg/dist/index.d.ts": 'export type { Options } from "./options.js";',
    "pkg/dist/options.d.ts": `export interface Options { ${members} }`,
  });
  return {
    declarations: { folder, entries: { pkg: join(folder, "pkg/dist/index.d.ts") } },
    globals: [],
    commands: { app: { arguments: [], flags, requiredFlags: [] } },
    routes,
  };
}

test("holds today's types, flags and routes to every recorded release", () => {
  const releases = tree();
  recordRelease(releases, "1.0.0", surface("a?: 1"));
  const second = surface("a?: 1; b?: 2", ["--json"], ["GET /"]);
  recordRelease(releases, "1.1.0", second);
  expect(releaseBreaks(releases, second)).toEqual([]);
  expect(releaseBreaks(releases, surface(""))).toEqual([
    "Breaks 1.0.0: pkg: Options.a is gone",
    "Breaks 1.1.0: pkg: Options.a is gone",
    "Breaks 1.1.0: pkg: Options.b is gone",
    "Breaks 1.1.0: app: --json is gone",
    "Breaks 1.1.0: The settings page's route GET / is gone",
  ]);
});

test("refuses to record a release again, and keeps the first record", () => {
  const releases = tree();
  recordRelease(releases, "1.0.0", surface("a?: 1"));
  expect(() => recordRelease(releases, "1.0.0", surface(""))).toThrow("recorded already");
  expect(releaseBreaks(releases, surface(""))).toHaveLength(1);
});

test("fails when no release is recorded", () => {
  expect(() => releaseBreaks(tree(), surface(""))).toThrow("No release is recorded");
});
