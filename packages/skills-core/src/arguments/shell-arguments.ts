// The `shell` syntax for arguments, which is Claude Code's.

import type { Skill } from "../skill.js";
import type { Substituter, Substitution } from "./arguments.js";

/** A quote that is never closed is an ordinary character, unless it starts a word: then the word is all the rest. */
const WORD = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|(?<![^ \t\r\n])["'].*|\\[ "']|[^ \t\r\n])+/gs;
const QUOTING = /"((?:[^"\\]|\\.)*)"|'([^']*)'|^(["'].*)|\\([ "'])/gs;

/** Matches the number in `$1`, but not in a price such as `$1.50` or `$1,000`. */
const POSITION = String.raw`(?:0|[1-9]\d*)(?!\w|\.\d|,\d{3})`;
/** Detects an open awk program: in `awk '{print $1}'`, `$1` is an awk field and not a placeholder. */
const IN_AWK_PROGRAM = /\bawk\b[^'\n]*'[^'\n]*$/;
const AWK_LOOKBACK = 400;

function wordsOf(args: string): string[] {
  return (args.match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTING,
      (_, double?: string, single?: string, open?: string, escaped?: string) =>
        double ?? single ?? open ?? escaped ?? "",
    ),
  );
}

export function shellSubstituter(
  skill: Skill,
  args: string,
  variable: (name: string) => Substitution | undefined,
): Substituter {
  const words = wordsOf(args);
  const declared = skill.arguments ?? [];
  const places = new Map(declared.map(({ name }, index) => [name, index] as const).reverse());
  const pattern = new RegExp(
    String.raw`\$\{(\w+)\}|(?<!\\)(\\*)\$(?:ARGUMENTS\[(\d+)\]|(ARGUMENTS)|(${POSITION})|\d+|([A-Za-z_][\w-]*)(?![\w[-]))`,
    "g",
  );
  // One placeholder that is filled is enough to keep the arguments from being appended.
  const using = (text: string | undefined): Substitution | undefined =>
    text === undefined ? undefined : { text, from: 0, to: 1 };
  /** In `$file-copy`, the name may be `file-copy` or `file`. */
  const nameIn = (word: string): string | undefined =>
    [word, word.split("-", 1)[0] ?? ""].find((name) => places.has(name));

  function named(word: string, name: string): Substitution | undefined {
    const index = places.get(name) ?? 0;
    return using((words[index] ?? declared[index]?.default ?? "") + word.slice(name.length));
  }

  return {
    pattern,
    slots: args === "" ? 0 : 1,
    fill([whole = "", braced, backslashes = "", indexed, all, position, word], before) {
      if (braced !== undefined) return variable(braced);
      const name = word && nameIn(word);
      if (word !== undefined && !name) return undefined;
      if (backslashes.length === 1) return { text: whole.slice(1) };
      if (backslashes.length % 2 === 1) return undefined;
      if (position !== undefined && IN_AWK_PROGRAM.test(before(AWK_LOOKBACK))) return undefined;
      const filling =
        word && name ? named(word, name) : using(all ? args : words[Number(indexed ?? position)]);
      return filling && { ...filling, text: backslashes + filling.text };
    },
  };
}
