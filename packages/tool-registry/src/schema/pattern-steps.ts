// Estimates a regular expression's worst-case cost beforehand, since only Node can stop one that is running.

/** An escape, a class, the opening of a group, a quantifier, or any other character. */
const TOKEN =
  /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|<[^>]*>|[-a-z]*:))?|(?:[*+?]|\{[\d,]+\})\??|./gsu;
const BACKREFERENCE = /^\\[1-9k]/;

/** The least and the most times that a quantifier repeats. Undefined for any other token. */
function rangeOf(token = ""): [number, number] | undefined {
  if (token.startsWith("*")) return [0, Number.POSITIVE_INFINITY];
  if (token.startsWith("+")) return [1, Number.POSITIVE_INFINITY];
  if (token.startsWith("?")) return [0, 1];
  const [, min, max = min] = /^\{(\d+)(?:,(\d*))?\}/.exec(token) ?? [];
  return min === undefined ? undefined : [Number(min), max ? Number(max) : Number.POSITIVE_INFINITY];
}

/**
 * An upper bound on the steps that a backtracking engine takes to test a text of some length against a valid
 * Unicode pattern. It counts each way to divide the text among the quantifiers, so it is often far too high.
 */
export function patternSteps(pattern: string, length: number): number {
  const tokens: string[] = pattern.match(TOKEN) ?? [];
  if (tokens.some((token) => BACKREFERENCE.test(token))) return Number.POSITIVE_INFINITY;
  let next = 0;

  function waysOfTerm(): number {
    const isGroup = tokens[next]?.startsWith("(");
    next++;
    const ways = isGroup ? waysOfGroup().reduce((sum, count) => sum + count) : 1;
    const range = rangeOf(tokens[next]);
    if (!range) return ways;
    next++;
    const [min, max] = range;
    // Past its minimum, each repetition must take a character.
    const most = Math.min(max, min + length);
    return isGroup ? (most + 1) * ways ** most : most - min + 1;
  }

  /** Consumes tokens through the group's end, and returns the number of ways that each alternative can match. */
  function waysOfGroup(): number[] {
    const alternatives: number[] = [];
    let ways = 1;
    while (next < tokens.length && tokens[next] !== ")") {
      if (tokens[next] === "|") {
        alternatives.push(ways);
        ways = 1;
        next++;
      } else ways *= waysOfTerm();
    }
    next++;
    return [...alternatives, ways];
  }

  const alternatives = waysOfGroup();
  const isAnchored = tokens[0] === "^" && alternatives.length === 1;
  const starts = isAnchored ? 1 : length + 1;
  const steps = starts * alternatives.reduce((sum, count) => sum + count) * (length + tokens.length);
  // A count of hundreds of digits is infinite as a number, and gives NaN.
  return Number.isNaN(steps) ? Number.POSITIVE_INFINITY : steps;
}
