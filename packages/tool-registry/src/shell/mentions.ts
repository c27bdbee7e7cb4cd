// No list of wrappers is complete, and many programs can be made to run another: `make -f -`, `tar
// --to-command`, `git -c alias.x=!rm`. So a forbidden command that is spelled out in the arguments of a
// program counts as a possible call, unless that program is known to treat its arguments as data.
import type { Invocation, ShellLine } from "./read.js";
import { programOf } from "./words.js";

const TAKES_DATA = new Set(
  `: [ basename cat cd chmod cmp command cut diff dirname du echo egrep false fgrep file find grep head jq ls
  mkdir printf pwd readlink realpath rm rmdir stat tail tee test touch tr tree true type uniq wc whereis which`.split(
    /\s+/,
  ),
);

/**
 * These have sub-commands such as `rm`, and take names and messages. They run a command only when it is the
 * value of an option, or when one of `RUNS` asks for it.
 */
const HAS_SUB_COMMANDS = /^(apt|apt-get|aws|brew|cargo|docker|gh|git|kubectl|man|npm|pip3?|podman)$/;
/** Options whose value is prose. */
const TAKES_MESSAGE = /^(-a?m|--(body|grep|message|title))(=|$)/;
const RUNS =
  /^(-[cxO].*|x|run|exec|explore|alias|config|foreach|difftool|filter-branch|ext::.*|--(config|exec|open|pre|receive|upload|entrypoint).*)$/s;

/** The words in any kind of code, each without its folder, with a space on both sides. */
export function wordsIn(text: string): string {
  const names = text.split(/[\s"'`;|&(){}[\]!=,$\\<>]+/).map((word) => word.slice(word.lastIndexOf("/") + 1));
  return ` ${names.filter(Boolean).join(" ")} `;
}

/** Returns the values that may be attached to short options: `-ixrm` could be `-i xrm` or `-i -x rm`. */
function attachedValues(args: string[]): string[] {
  return args.filter((arg) => /^-[A-Za-z]/.test(arg)).flatMap((arg) => [arg.slice(2), arg.slice(3)]);
}

/** The arguments that a program might run. */
function codeOf({ words }: Invocation): string[] {
  const program = programOf(words);
  const args = words.slice(1).map(({ value }) => value);
  if (TAKES_DATA.has(program)) return [];
  if (program === "rg") return args.some((arg) => /^--(pre|hostname-bin)/.test(arg)) ? args : [];
  const isOption = (arg = ""): boolean => /^-./.test(arg) && !TAKES_MESSAGE.test(arg);
  const onlyOptions = HAS_SUB_COMMANDS.test(program) && !args.some((arg) => RUNS.test(arg));
  const code = onlyOptions ? args.filter((arg, index) => isOption(arg) || isOption(args[index - 1])) : args;
  return [...code, ...attachedValues(code)];
}

/** The words that the programs of a line might run, as `wordsIn` writes them. */
export function mentionsOf({ invocations, source }: ShellLine): string {
  const code = invocations.map(codeOf);
  const texts = invocations.map(({ assignments }, index) =>
    [...assignments.map(({ value }) => value), ...(code[index] ?? [])].join(" "),
  );
  // What a program such as `make -f -` reads from its input can stand anywhere in the line.
  const readsInput = invocations.some(
    ({ words }, index) =>
      !HAS_SUB_COMMANDS.test(programOf(words)) && code[index]?.some((arg) => /^(-|\/dev\/stdin)$/.test(arg)),
  );
  if (readsInput) texts.push(source.replace(/\\[nt]/g, " "));
  return texts.map(wordsIn).join("\n");
}
