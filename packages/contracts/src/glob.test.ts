import { spawnSync } from "node:child_process";
import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { tree, write } from "#testing";
import { globMatcher, pathListMatcher } from "./glob.js";

test.each([
  ["**/(admin)/**", "app/(admin)/page.tsx", true],
  ["**/(shop)/**", "app/shop/a", false],
  ["@(a|b)", "a", false],
  ["app/[id]/*", "app/[id]/page.tsx", true],
  ["app/[...slug]/*", "app/[...slug]/page.tsx", true],
  ["[a-c]x", "bx", true],
  ["[!a]x", "ax", false],
  ["[!a]x", "bx", true],
  ["a[^b]c", "a/c", false],
  ["[[:digit:]]{1..3}", "72", true],
  ["*.{ts,{j,mj}s}", ".a.mjs", true],
  ["{a}", "{a}", true],
  ["{a,b", "{a,b", true],
  ["{**/*.ts,b}", "a.ts", true],
  ["*", "a/b", false],
  ["a/**/b", "a/b", true],
  ["a/**/b", "a/x\n/y/b", true],
  ["a/**/b", "a/xb", false],
  ["**.js", "a/b.js", true],
  ["a\\*", "a*", true],
  ["a\\*", "ab", false],
  ["?", "😀", true],
])("%j against %j: %s", (glob, path, expected) => {
  expect(globMatcher(glob)(path)).toBe(expected);
});

test.each([
  ["*?".repeat(27), "a".repeat(200), true],
  [`${"*a".repeat(100)}b`, "a".repeat(200), false],
  [`${"**/a/".repeat(50)}b`, `${"a/".repeat(100)}c`, false],
  ["{a,aa}".repeat(100), "a".repeat(150), true],
  [`${"{x,".repeat(20_000)}a${"}".repeat(20_000)}`, "a", true],
  ["[".repeat(20_000), "a", false],
])("a glob that would make a regular expression backtrack is answered (%#)", (glob, path, expected) => {
  expect(globMatcher(glob)(path)).toBe(expected);
});

const joined = (piece, maxLength, gap) =>
  fc.array(piece, { minLength: 1, maxLength }).map((pieces) => pieces.join(gap));
const globOf = (pieces) =>
  joined(fc.oneof(fc.constant("**"), joined(fc.constantFrom(...pieces), 3, "")), 3, "/");
const PATHS = fc.sample(joined(fc.constantFrom("a", "b", "ab", ".a", "a.b", "ba", "(a)"), 4, "/"), 150);

test("a narrow glob grants nothing that picomatch would not", () => {
  const pieces = ["a", "b", ".a", "*", "?", "[ab]", "[!a]", "[^a]", "{a,b}", "{a/b,*}", "{**/a,b}", "{,a}"];
  let granted = 0;
  for (const glob of fc.sample(globOf(pieces), 2000)) {
    const matched = PATHS.filter(globMatcher(glob, { narrow: true }));
    const theirs = picomatch(glob, { dot: true, nonegate: true });
    granted += matched.length;
    expect(
      matched.filter((path) => !theirs(path)),
      glob,
    ).toEqual([]);
  }
  expect(granted).toBeGreaterThan(10_000);
});

test("a list matches at least what git ignores", () => {
  const root = tree();
  const git = (args, input) =>
    spawnSync("git", args, {
      cwd: root,
      input,
      encoding: "utf8",
      env: { PATH: process.env.PATH, HOME: root },
    });
  git(["init", "-q"]);
  const line = fc
    .tuple(
      fc.constantFrom("", "", "/"),
      globOf(["a", "b", ".a", "(a)", "*", "?", "[!a]"]),
      fc.constantFrom("", "/"),
    )
    .map((parts) => parts.join(""));
  const patterns = fc.sample(line, 300);
  // Each pattern has a folder of its own, so that one run of git answers for all.
  write(root, Object.fromEntries(patterns.map((pattern, index) => [`${index}/.gitignore`, pattern])));
  const asked = patterns.flatMap((_, index) => PATHS.slice(0, 60).map((path) => `${index}/${path}`));
  const ignored = git(["check-ignore", "--stdin"], asked.join("\n")).stdout.split("\n").filter(Boolean);
  const missed = ignored
    .map((path) => /^(\d+)\/(.*)$/.exec(path))
    .map(([, index, path]) => [patterns[index], path])
    .filter(([pattern, path]) => !pathListMatcher([pattern])(path));
  expect(ignored.length).toBeGreaterThan(1000);
  expect(missed).toEqual([]);
});

test.each([
  [["src/**", "!*.test.ts"], "src/a.test.ts", false],
  [["!*.test.ts", "src/**"], "src/a.test.ts", true],
  [["!docs"], "src/a", true],
  [["!docs"], "docs/a", false],
  [["src/*.ts"], "lib/src/a.ts", false],
])("the list %j against %j: %s", (patterns, path, expected) => {
  expect(pathListMatcher(patterns)(path)).toBe(expected);
});
