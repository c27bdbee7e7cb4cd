// Finds the files that a skill's Markdown points to, and that are not there.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "@saddlery/contracts";
import { fillSkillFolder } from "@saddlery/skills-core";
import { warning } from "./skill-text.js";

/** Where a relative path may start. */
export interface LinkPlaces {
  /** The skill's own folder. */
  folder: string;
  /** The project's root, where an agent works. */
  root: string;
}

const FENCE = /^\s*(?:[-*>] +|\d+\. +)?(`{3,}|~{3,})(.*)$/s;
const CODE_SPAN = /(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)/g;
const LINK =
  /\]\(\s*(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}))(?:\s+["'][^"']{0,500}["'])?\s*\)/g;
const DEFINITION = /^ {0,3}\[(?!\^)[^\]]{1,200}\]:\s*<?([^\s>]+)>?\s*(?:["'(].*)?$/s;
/** Matches a path in one of the standard's three folders: `references`, `scripts` and `assets`. */
const BUNDLED = /(?<![\w./~$}-])(?:\.\/)?((?:references|scripts|assets)\/[\w./-]*\.\w+)(?![\w*{<$[/-])/g;
const OWN_FOLDER = "\u0001";
const IN_OWN_FOLDER = new RegExp(String.raw`${OWN_FOLDER}"?/([\w./-]{0,500}\w)(?![\w./-]*[\w*{<$[])`, "g");

/** The file that a link names. Undefined for an address, an anchor, an absolute path, and a stand-in such as `(url)`. */
function fileIn(target: string): string | undefined {
  const path = target.replace(/[#?].*/, "");
  if (
    /^([a-z][\w+.-]*:|[/~]|www\.)|[{<$*[]|\.{3}/i.test(path) ||
    path.includes(OWN_FOLDER) ||
    !/\w[./]|[./]\w/.test(path)
  )
    return undefined;
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Gives each line with whether it is in a fenced block, where a link is only an example. */
function* linesOf(text: string): Generator<{ line: string; number: number; isCode: boolean }> {
  let fence: string | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    const [, marks, rest = ""] = FENCE.exec(line) ?? [];
    const wasCode = fence !== undefined;
    if (fence === undefined) fence = rest.includes("`") ? undefined : marks;
    else if (marks?.startsWith(fence) && rest.trim() === "") fence = undefined;
    yield { line, number: index + 1, isCode: wasCode || fence !== undefined };
  }
}

/** Lists a folder. Returns an empty list if the path is not a folder or is invalid, such as a name that is too long. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/**
 * Returns a hint if a file differs from `path` only in letter case. Such a link works for an author on Windows or
 * macOS, and breaks elsewhere.
 */
function hintFor(path: string): string {
  const other = namesIn(dirname(path)).find((name) => name.toLowerCase() === basename(path).toLowerCase());
  return other === undefined || other === basename(path) ? "" : ` There is "${other}": letter case counts.`;
}

/** `path` is the Markdown file, whose text starts on `firstLine`. */
export function missingFiles(
  path: string,
  text: string,
  firstLine: number,
  { folder, root }: LinkPlaces,
): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const marked = fillSkillFolder({ name: "", folder: OWN_FOLDER }, text);
  for (const { line, number, isCode } of linesOf(marked)) {
    const prose = isCode ? "" : line.replace(CODE_SPAN, "");
    const targets = [
      ...[...prose.matchAll(LINK)].map((match) => match[1] ?? match[2]),
      DEFINITION.exec(prose)?.[1],
    ];
    const linked = targets.flatMap((target) => fileIn(target ?? "") ?? []);
    // A path in plain text may refer to the project. Treat it as the skill's only if the skill has that folder.
    const bundled = [...line.matchAll(BUNDLED)]
      .map(([, file = ""]) => file)
      .filter((file) => existsSync(join(folder, file.split("/")[0] ?? "")));
    const own = new Set([...line.matchAll(IN_OWN_FOLDER)].map(([, file = ""]) => file));
    for (const file of new Set([...linked, ...bundled, ...own].map((named) => named.replace(/^\.\//, "")))) {
      const bases = own.has(file) ? [folder] : [dirname(path), folder, root];
      if (bases.some((base) => existsSync(join(base, file)))) continue;
      const message = `It points to "${file}", which is not there.${hintFor(join(bases[0] ?? folder, file))}`;
      diagnostics.push(warning("skill-link-missing", path, firstLine + number - 1, message));
    }
  }
  return diagnostics;
}
