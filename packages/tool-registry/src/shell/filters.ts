// awk and sed are allowed as text filters, but their little languages can also run a command.
import { isLiteral, mayBeOption, type Word } from "./words.js";

/** The inside of a regular expression or a replacement, up to the delimiter that group `name` captured. */
const upTo = (name: string): string =>
  String.raw`(?:\\[^\n]|\[\^?\]?(?:\[:[a-z]+:\]|(?!\k<${name}>)[^[\]\n])*\]|(?!\k<${name}>)[^\\[\n])*\k<${name}>`;
const ADDRESS = String.raw`[\d$,~+!]+|(?<slash>/)${upTo("slash")}I?`;
const SUBSTITUTION = String.raw`[sy](?<mark>[/|#,:@!%])${upTo("mark")}${upTo("mark")}[\dgiImMp]*(?=$|[\s;}])`;
/** One piece of a sed script that only prints or edits text. */
const HARMLESS_SED = new RegExp(
  String.raw`[\s;{}=dDgGhHlnNpPqQxz]+|${ADDRESS}|${SUBSTITUTION}|[aic][ \\][^\n]*`,
  "gy",
);

/** sed runs commands through `e` and `s///e`. A script counts as harmless only if all of it is recognised. */
export function sedMayRunCommand(args: Word[]): boolean {
  const isOption = ({ value }: Word): boolean => value.startsWith("-");
  const givesScript = (word: Word | undefined): boolean =>
    /^(-[Enrsuz]*e|--expression)$/.test(word?.value ?? "");
  const isKnownOption = (word: Word): boolean =>
    givesScript(word) ||
    /^(-[Enrsuz]*(i[\w.~-]*)?|--(in-place|quiet|regexp-extended|version|help))$/.test(word.value);
  if (
    args.some((word) =>
      isLiteral(word) ? isOption(word) && !isKnownOption(word) : word.kind !== "glob" && mayBeOption(word),
    )
  )
    return true;
  const given = args.filter((_, index) => givesScript(args[index - 1]));
  // On macOS, `-i` takes a suffix, which is mostly empty.
  const scripts =
    given.length > 0 ? given : args.filter((word) => !isOption(word) && word.value !== "").slice(0, 1);
  return scripts.some((script) => !isLiteral(script) || script.value.replace(HARMLESS_SED, "") !== "");
}

/** awk runs commands through `system`, through a pipe to `getline` or from `print`, and from a file of code. */
export function awkMayRunCommand(args: Word[]): boolean {
  let at = 0;
  while (/^-[Fv]/.test(args[at]?.start ?? "")) at += args[at]?.value.length === 2 ? 2 : 1;
  const program = args[at];
  if (args.slice(0, at).some(({ kind }) => kind === "split" || kind === "glob")) return true;
  if (!program || /^--(version|help)$/.test(program.text)) return false;
  if (!isLiteral(program) || program.value.startsWith("-")) return true;
  const code = program.value.replaceAll("\\\n", "");
  return /system|@/.test(code) || (/(?<!\|)\|(?!\|)/.test(code) && /getline|print/.test(code));
}
