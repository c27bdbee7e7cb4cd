// No list of wrappers is complete, and many programs can be made to run another: `make -f -`, `tar
// --to-command`, `git -c alias.x=!rm`. So a forbidden command that is spelled out in the arguments of a
// program counts as a possible call, unless that program is known to treat its arguments as data.
import type { Invocation } from "./read.js";
import { programOf } from "./words.js";

const TAKES_DATA = new Set(
  `: [ basename cat cd chmod cmp command cut diff dirname du echo egrep false fgrep file find grep head jq ls man
  mkdir printf pwd readlink realpath rm rmdir stat tail tee test touch tr tree true type uniq wc whereis which`.split(
    /\s+/,
  ),
);

/** These have sub-commands such as `rm`, and take messages. They run a command only when one of `RUNS` asks for it. */
const HAS_SUB_COMMANDS = /^(apt|apt-get|aws|brew|cargo|docker|gh|git|kubectl|npm|pip3?|podman|rg)$/;
const RUNS =
  /^(-[cxO].*|x|run|exec|explore|alias|config|foreach|difftool|filter-branch|ext::.*|--(config|exec|open|pre|receive|upload|entrypoint).*)$/s;

/** The words in any kind of code, each without its folder, with a space on both sides. */
export function wordsIn(text: string): string {
  const names = text.split(/[\s"'`;|&(){}[\]!=,$\\<>]+/).map((word) => word.slice(word.lastIndexOf("/") + 1));
  return ` ${names.filter(Boolean).join(" ")} `;
}

/** The words that a program is given and might run, as `wordsIn` writes them. */
export function mentionsOf({ words, assignments }: Invocation): string {
  const program = programOf(words);
  const args = words.slice(1);
  const takesData =
    TAKES_DATA.has(program) ||
    (HAS_SUB_COMMANDS.test(program) && !args.some(({ value }) => RUNS.test(value)));
  return wordsIn([...assignments, ...(takesData ? [] : args)].map(({ value }) => value).join(" "));
}
