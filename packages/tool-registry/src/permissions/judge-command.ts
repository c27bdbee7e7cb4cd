import { matchesWildcard } from "@saddlery/contracts";
import { mentionsOf, wordsIn } from "../shell/mentions.js";
import type { Invocation, ShellLine } from "../shell/read.js";
import { isLiteral, programOf, type Word } from "../shell/words.js";
import { allowEach, type Judge } from "./judge.js";

const MAX_SKIPPED_WORDS = 16;

/** A pattern without its closing `:*` or ` *`, if it has one. */
const stemOf = (pattern: string): string | undefined =>
  /[: ]\*$/.test(pattern) ? pattern.slice(0, -2).trimEnd() : undefined;

/** `git log:*` and `git log *` both match `git log` and `git log -1`, and not `git logs`. */
function matches(pattern: string, command: string): boolean {
  const stem = stemOf(pattern);
  return stem === undefined
    ? matchesWildcard(pattern, command)
    : matchesWildcard(stem, command) || matchesWildcard(`${stem} *`, command);
}

/** A pattern's text up to its first wildcard. */
const headOf = (pattern: string): string => pattern.replace(/:\*$/, " *").split("*", 1)[0] ?? "";

/** Whether a command that starts with `opening` can match, whatever follows. */
function couldMatch(pattern: string, opening: string): boolean {
  const head = headOf(pattern);
  return head.startsWith(opening) || (pattern.includes("*") && opening.startsWith(head));
}

const spelled = (words: Word[]): string => words.map(({ value }) => value).join(" ");

const typed = (words: Word[]): string => words.map(({ text }) => text).join(" ");

/** A command's words, starting with any unsafe assignments, so that no rule matches by accident. */
const allWordsOf = ({ assignments, words }: Invocation): Word[] => [...assignments, ...words];

/**
 * Returns the forms that an allow rule may match: unquoted, and as typed. In the unquoted one, a space inside a word
 * becomes a character that only a wildcard matches. Otherwise `rm a b` would allow `rm 'a b'`, which removes another
 * file.
 */
function allowableFormsOf(invocation: Invocation): string[] {
  const words = allWordsOf(invocation);
  const unquoted = words.map(({ value }) => value.replaceAll(" ", "\0"));
  return [unquoted.join(" "), typed(words)];
}

/** The command as a restricting rule sees it: without assignments, and without its program's folder. */
const bare = (words: Word[], args: Word[] = words.slice(1)): string =>
  [programOf(words), ...args.map(({ value }) => value)].join(" ");

/** The start of a command whose rest is only known when it runs. */
function openingOf(words: Word[]): string[] {
  const known = words.findIndex((word) => !isLiteral(word));
  if (known < 0) return [];
  return known === 0 ? [""] : [`${bare(words, words.slice(1, known))} `];
}

/**
 * Returns variants of a command without its leading options, so that `git -C app push` matches `git push`. It is not
 * known which options take a value, so there is a variant for each word that could be the sub-command.
 */
function withoutLeadingOptions(words: Word[]): Word[][] {
  const [program, first] = words;
  if (!program || !first?.value.startsWith("-")) return [];
  return words.slice(2, MAX_SKIPPED_WORDS).flatMap((_, index) => {
    const followsOption = [words[index], words[index + 1]].some((word) => word?.value.startsWith("-"));
    return followsOption ? [[program, ...words.slice(index + 2)]] : [];
  });
}

/**
 * Whether a pattern allows a command, directly or through its wrapper. `sudo apt *` allows `sudo apt update`, but
 * `sudo *` does not name the wrapped program, so that program needs a rule of its own.
 */
function allows(pattern: string, invocation: Invocation): boolean {
  const fits = (command: Invocation): boolean =>
    allowableFormsOf(command).some((form) => matches(pattern, form));
  if (fits(invocation)) return true;
  if (!invocation.wrappers.some(fits)) return false;
  const named = (stemOf(pattern) ?? pattern).split(/\s+/).filter((word) => /[^*]/.test(word));
  return [...invocation.assignments, ...invocation.words.slice(0, 1)].every(({ value }) =>
    named.some((word) => matchesWildcard(word, value)),
  );
}

export function judgeCommand(command: string, line: ShellLine): Judge {
  const { invocations } = line;
  const whole = command.trim();
  const objection =
    line.uncertainty ??
    (line.redirects.length > 0 ? "it redirects to or from a file" : undefined) ??
    (line.setsVariable ? "it sets a variable" : undefined);
  const readings = [
    whole,
    ...invocations.flatMap((invocation) => [
      spelled(allWordsOf(invocation)),
      typed(allWordsOf(invocation)),
      spelled(invocation.words),
      bare(invocation.words),
    ]),
  ];
  const variants = invocations.flatMap(({ words }) => withoutLeadingOptions(words));
  const guesses = variants.map((words) => bare(words));
  const openings = [...invocations.map(({ words }) => words), ...variants].flatMap(openingOf);
  const mentions = mentionsOf(line);
  const runsUnreadCode = invocations.some((invocation) => invocation.runsUnreadCode);
  const isSimple = invocations.filter(({ wrappers }) => wrappers.length === 0).length === 1;
  return {
    uncertainty: objection ?? (runsUnreadCode ? "it runs code that rules cannot see into" : undefined),
    exact: objection || !isSimple || /[*\n]/.test(whole) ? undefined : whole,
    meets({ pattern }) {
      if (readings.some((reading) => matches(pattern, reading))) return true;
      const head = wordsIn(headOf(pattern));
      const isPossible =
        guesses.some((guess) => matches(pattern, guess)) ||
        openings.some((opening) => couldMatch(pattern, opening)) ||
        (head.trim() !== "" && mentions.includes(head));
      return isPossible && "perhaps";
    },
    allowedBy(rules) {
      // A rule that spells out this exact line, with no wildcard, allows it whatever it holds: its author has seen
      // all of it.
      const verbatim = rules.find(({ pattern }) => pattern === whole && !pattern.includes("*"));
      if (verbatim) return [verbatim];
      return (
        objection ??
        allowEach(
          invocations,
          rules,
          ({ pattern }, invocation) => allows(pattern, invocation),
          (invocation) => typed(allWordsOf(invocation)),
        )
      );
    },
  };
}
