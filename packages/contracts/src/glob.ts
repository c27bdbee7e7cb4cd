// The glob syntax shared by permission rules and by the `paths` of skills and instruction rules.
import { type Automaton, automatonOf, runAutomaton } from "./glob-automaton.js";

/** How a glob is read. */
export interface GlobOptions {
  /**
   * Set this for a glob that grants access. Where glob libraries disagree, the narrower meaning is used: `[!a]` matches
   * no character, and a `**` in braces stands for at least one folder.
   */
  narrow?: boolean;
}

/** The longest literal text before the first set, alternation or escape. Every matching path contains it. */
function longestPlainText(glob: string): string {
  const [start = ""] = glob.split(/[[{\\]/, 1);
  return start.split(/[*?/]/).reduce((longest, text) => (text.length > longest.length ? text : longest));
}

/**
 * Makes a test of whole relative paths, written with `/`. `*` and `?` stay within a name, `**` crosses
 * folders, and `[a-z]` and `{a,b}` choose. Parentheses are plain text, and a leading dot is not special.
 * A test takes time in proportion to the glob's length times the path's, whatever they hold.
 */
export function globMatcher(glob: string, options: GlobOptions = {}): (path: string) => boolean {
  // Read `**.js` as `**/*.js`, which is what its author means.
  const meant = /^\*\*\.\w+$/.test(glob) ? `**/${glob.slice(1)}` : glob;
  // Compile lazily: among thousands of globs, the substring check rules out most for any given path.
  const plainText = longestPlainText(meant);
  let automaton: Automaton | undefined;
  return (path) => {
    if (!path.includes(plainText)) return false;
    automaton ??= automatonOf(meant, options);
    return runAutomaton(automaton, path);
  };
}

/**
 * Makes a test of relative paths against lines such as .gitignore has. A pattern without a slash matches
 * at any depth, a folder stands for what is in it, `!` excludes, and the last pattern that matches counts.
 * A list of nothing but exclusions matches all other paths.
 */
export function pathListMatcher(patterns: readonly string[]): (path: string) => boolean {
  const lines = patterns.flatMap((pattern) => {
    const name = pattern.replace(/^!/, "").replace(/\/$/, "");
    const glob = name.includes("/") ? name.replace(/^\.?\//, "") : `**/${name}`;
    if (name === "" || glob === "") return [];
    return { excludes: pattern.startsWith("!"), tests: [globMatcher(glob), globMatcher(`${glob}/**`)] };
  });
  const matchesTheRest = lines.every(({ excludes }) => excludes);
  return (path) => {
    const line = lines.findLast(({ tests }) => tests.some((test) => test(path)));
    return line ? !line.excludes : matchesTheRest;
  };
}
