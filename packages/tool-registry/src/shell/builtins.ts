// Bash evaluates a variable's name wherever a builtin takes one, so `printf -v 'a[$(rm x)]' y` runs `rm`.
// Other builtins take code, or change how later text is read. This file says when such a builtin is harmless.
import { isLocalName, isSteering } from "./variables.js";
import { isLiteral, mayBeOption, type Word } from "./words.js";

type IsHarmless = (args: Word[]) => boolean;

const isLocal = (word: Word | undefined): boolean => word?.kind === "literal" && isLocalName(word.value);
const withoutArguments: IsHarmless = (args) => args.length === 0;
const withoutOptions: IsHarmless = (args) => !args.some(mayBeOption);

const printf: IsHarmless = (args) => {
  const [first, second] = args;
  if (first?.value === "-v") return isLocal(second) && printf(args.slice(2));
  if (first && first.value !== "--" && mayBeOption(first)) return false;
  const [format, ...values] = first?.value === "--" ? args.slice(1) : args;
  if (!format) return true;
  // %n stores a count in the variable that its argument names.
  if (isLiteral(format)) return !/%[^%A-Za-z]*[hjlLtz]*n/.test(format.value);
  return format.kind === "quoted" && values.length === 0;
};

/** `-v NAME` evaluates the name. A word that is not known may turn out to be `-v`. */
const test: IsHarmless = (args) =>
  args.every((word, index) => {
    if (word.kind === "split" || word.kind === "glob") return false;
    const next = args[index + 1];
    const mayTakeName = isLiteral(word) ? word.value === "-v" : mayBeOption(word);
    return !mayTakeName || !next || (isLiteral(next) && !next.value.includes("["));
  });

const read: IsHarmless = (args) => {
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    if (!word || !isLiteral(word)) return false;
    if (/^-[rs]*[dnNptu]$/.test(word.value)) {
      index++;
      if (args[index]?.kind === "split" || args[index]?.kind === "glob") return false;
    } else if (!/^-[rs]*a?$/.test(word.value) && !isLocal(word)) return false;
  }
  return true;
};

function setsHarmlessVariable(word: Word): boolean {
  const hasKnownName = isLiteral(word) || (word.kind === "quoted" && word.start.includes("="));
  return hasKnownName && !isSteering(word.start);
}

const exportOrUnset: IsHarmless = (args) =>
  args.every((word) => word.text === "-p" || setsHarmlessVariable(word));

/** Checks `declare` and its variants, which also read a value in parentheses as an array, and expand its items. */
const declare: IsHarmless = (args) =>
  args.every(
    (word) =>
      isLiteral(word) &&
      (/^-[gprx]+$/.test(word.value) || (setsHarmlessVariable(word) && !word.value.includes("("))),
  );

/** The names after `-o` that do not change how text is read. */
export const HARMLESS_SHELL_OPTION =
  /^(allexport|errexit|errtrace|noclobber|noglob|nounset|pipefail|verbose|xtrace)$/;

const set: IsHarmless = (args) => {
  const end = args.findIndex(({ text }) => text === "--");
  return (end < 0 ? args : args.slice(0, end)).every(
    (word) =>
      isLiteral(word) && (/^[-+][aefuvxCEo]+$/.test(word.value) || HARMLESS_SHELL_OPTION.test(word.value)),
  );
};

const BUILTINS: ReadonlyMap<string, IsHarmless> = new Map([
  ["printf", printf],
  ["test", test],
  ["[", test],
  ["read", read],
  ["set", set],
  ["export", exportOrUnset],
  ["unset", exportOrUnset],
  ["getopts", ([options, name]) => options?.kind === "literal" && options.value !== "--" && isLocal(name)],
  ["jobs", (args) => args.every(({ text }) => /^(-[lnprs]+|%\w+)$/.test(text))],
  ["wait", (args) => withoutOptions(args.filter(({ text }) => !/^(-n|"?\$!"?)$/.test(text)))],
  ...["declare", "typeset", "local", "readonly"].map((name) => [name, declare] as const),
  ...["alias", "bind", "compgen", "complete", "enable", "hash", "history", "let", "shopt"].map(
    (name) => [name, withoutArguments] as const,
  ),
  ...["fc", "mapfile", "readarray"].map((name) => [name, (): boolean => false] as const),
]);

/** Why a builtin may run or redirect a command that its words do not show, if it may. */
export function builtinUncertainty(program: string, args: Word[]): string | undefined {
  const isHarmless = BUILTINS.get(program)?.(args) ?? true;
  return isHarmless
    ? undefined
    : `${program} may evaluate its arguments, or change what a later command runs`;
}
