import { relative, sep } from "node:path";
import type { RuleFolder } from "@saddlery/clients";
import { filesBelow, isInside } from "@saddlery/workspace";
import type { Origin } from "../discovery/origin.js";
import type { Reader } from "../discovery/reader.js";
import type { RuleEntry } from "../settings/presets.js";

type GlobStyle = RuleFolder<unknown>["globStyle"];

/** A rule that waits for a path that it is for. */
export interface WaitingRule {
  path: string;
  text: string;
  origin: Origin & Required<Pick<Origin, "isFor">>;
}

async function matcherOf(globs: string[], style: GlobStyle): Promise<(path: string) => boolean> {
  const { globMatcher, pathListMatcher } = await import("@saddlery/contracts/glob");
  if (style === "gitignore-folders") return pathListMatcher(globs.map((glob) => glob.replace(/\/\*\*$/, "")));
  if (style !== "whole-path") return pathListMatcher(globs);
  const tests = globs.map((glob) => globMatcher(glob.replace(/^\.\//, "")));
  return (path) => tests.some((test) => test(path));
}

/** Holds back a text until a file that its globs match is touched. The globs are relative to the origin's folder. */
export async function holdBack(
  reader: Reader,
  { path, text, origin }: { path: string; text: string; origin: Origin },
  globs: string[],
  style?: GlobStyle,
): Promise<void> {
  const { folder } = origin;
  const matches = await matcherOf(globs, style);
  const isFor = (touched: string): boolean =>
    isInside(folder, touched) && matches(relative(folder, touched).replaceAll(sep, "/") || ".");
  const governs = `${globs.join(", ")} in ${origin.governs ?? "."}`;
  reader.skip(path, origin, "waiting", `it is for ${globs.join(", ")}`);
  reader.waiting.push({ path, text, origin: { ...origin, governs, isFor } });
}

/**
 * Matches rule files, and other Markdown files too, so that a wrong suffix can be reported. The client itself would
 * ignore such a file silently.
 */
function namePattern({ endings, isShared }: RuleEntry): RegExp {
  if (!endings) return /\.md$/i;
  const all = isShared ? endings : [...endings, ".md", ".mdc"];
  return new RegExp(`(${all.map((ending) => ending.replace(/\W/g, "\\$&")).join("|")})$`, "i");
}

function faultOf({ rules, endings, isFlat, except }: RuleEntry, path: string): string | undefined {
  const [first = "", ...rest] = relative(rules, path).split(sep);
  if (rest.length > 0 && (isFlat || except?.includes(first))) return `the folder ${first} is not for rules`;
  if (endings?.every((ending) => !path.endsWith(ending)))
    return `a rule here ends in ${endings.join(" or ")}`;
  return undefined;
}

/**
 * Lists the rule files not seen before. A folder is listed again for each touched file, since rules may be added, but
 * its errors are reported only once.
 */
function pathsIn(reader: Reader, entry: RuleEntry, origin: Origin): string[] {
  const isNew = reader.isNew(entry.rules);
  if (entry.isShared && !isNew) return [];
  const found = filesBelow(
    entry.rules,
    namePattern(entry),
    undefined,
    isNew ? reader.report : undefined,
    reader.files,
  );
  const paths: string[] = [];
  for (const path of found.filter(reader.isNew)) {
    const fault = faultOf(entry, path);
    if (fault) reader.skip(path, origin, "refused", fault);
    else if (!reader.leavesOut(path, { ...origin, isRule: true })) paths.push(path);
  }
  return paths;
}

/** Adds the rules in a folder that are for every file, and holds back those that are for some. */
export async function readRules(reader: Reader, entry: RuleEntry, origin: Origin): Promise<void> {
  const firstPaths = new Map<string, string>();
  for (const path of pathsIn(reader, entry, origin)) {
    // Read each file only once, since thousands of links can lead to one large file.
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
    if (entry.fields?.length === 0) {
      await reader.add(path, text, origin);
      continue;
    }
    const { parseRule } = await import("./rule-header.js");
    const { body, globs, refusal, diagnostics } = await parseRule(path, text, entry);
    for (const diagnostic of diagnostics) reader.report(diagnostic);
    const ruleOrigin = { ...origin, isRule: true };
    if (refusal) reader.skip(path, origin, "refused", refusal);
    else if (globs.length === 0) await reader.add(path, body, ruleOrigin);
    else await holdBack(reader, { path, text: body, origin: ruleOrigin }, globs, entry.globStyle);
  }
}
