// Programs whose job is to run another command, such as `sudo`, `xargs` and `sh -c`.
import { HARMLESS_SHELL_OPTION } from "./builtins.js";
import { awkMayRunCommand, sedMayRunCommand } from "./filters.js";
import { isEvaluated } from "./variables.js";
import { isLiteral, programOf, unknownWord, type Word } from "./words.js";

/** What a command runs besides itself. */
export interface Wrapped {
  /** Commands that are given word by word, each with the variables that are set for it. */
  commands?: { words: Word[]; assignments?: Word[] }[];
  /** Shell text, to be joined with spaces and parsed. */
  script?: Word[];
  /** It runs code that is not read: a script file, or a program in another language. */
  runsUnreadCode?: boolean;
  /** Why what it runs cannot be told. `commands` and `script` are then guesses. */
  uncertainty?: string;
}

/** How a wrapper's own arguments are told from its command. */
interface Usage {
  /** Options that take no value, or have it attached. */
  flags?: RegExp;
  /** Options whose value is the next word. */
  valued?: RegExp;
  /** Words between the options and the command, such as the duration of `timeout`. */
  operands?: number;
  takesAssignments?: boolean;
}

const USAGES: ReadonlyMap<string, Usage> = new Map(
  Object.entries({
    builtin: {},
    busybox: {},
    command: { flags: /^-p$/ },
    doas: { flags: /^-n$/, valued: /^-u$/ },
    env: {
      flags: /^(-[i0]?|--ignore-environment|--unset=.+)$/,
      valued: /^(-u|--unset)$/,
      takesAssignments: true,
    },
    exec: { flags: /^-[cl]+$/ },
    ionice: { flags: /^-(t|[cn]\d)$/, valued: /^-[cn]$/ },
    nice: { flags: /^(-n?-?\d+|--adjustment=.+)$/, valued: /^-n$/ },
    nohup: {},
    setsid: { flags: /^(-[cfw]+|--fork|--wait)$/ },
    stdbuf: { flags: /^-[ioe].+$/, valued: /^-[ioe]$/ },
    sudo: { flags: /^(-[EHn]+|--user=.+)$/, valued: /^-[gu]$/, takesAssignments: true },
    time: { flags: /^-[pv]$/, valued: /^-f$/ },
    timeout: {
      flags: /^(-v|-[ks].+|--(foreground|preserve-status|signal=.+|kill-after=.+))$/,
      valued: /^-[ks]$/,
      operands: 1,
    },
    xargs: { flags: /^(-[0rtx]+|-[dILnPs].+|--null|--no-run-if-empty)$/, valued: /^-[dILnPs]$/ },
  }),
);

/** These run a command too, in ways that are not worked out here. */
const OTHER_WRAPPERS =
  /^(chroot|chrt|csh|fakeroot|fish|flock|ld-linux\S*|ld\.so|ltrace|nsenter|parallel|pkexec|powershell|prlimit|pwsh|runuser|script|setarch|setpriv|sg|strace|su|taskset|tcsh|unshare|watch)$/;
const SHELLS = /^(r?bash|sh|ash|dash|m?ksh|zsh)$/;
const INTERPRETERS = /^(python|pypy|node|nodejs|bun|deno|perl|ruby|php|lua|tclsh|osascript)[\d.]*$/;
const MAX_GUESSES = 64;

/** For an unparsed wrapper: treats each word as the command's possible start, so that a deny rule can still match. */
function guess(program: string, args: Word[]): Wrapped {
  const words = args.slice(0, MAX_GUESSES);
  return {
    commands: words.map((_, index) => ({ words: words.slice(index) })),
    uncertainty: `the command that ${program} runs cannot be told from its arguments`,
  };
}

/** A word that holds a placeholder, such as the `{}` of `find`, is only known when it runs. */
function withPlaceholder(words: Word[], placeholder: string): Word[] {
  return words.map((word) => (word.value.includes(placeholder) ? unknownWord(word.value) : word));
}

function unwrapByUsage(program: string, args: Word[], usage: Usage): Wrapped {
  let at = 0;
  while (args[at]?.value.startsWith("-")) {
    const option = args[at]?.value ?? "";
    at++;
    if (option === "--") break;
    if (usage.valued?.test(option)) at++;
    else if (!usage.flags?.test(option)) return guess(program, args);
  }
  at += usage.operands ?? 0;
  const own = args.slice(0, at);
  while (usage.takesAssignments && args[at]?.start.includes("=") && args[at]?.kind !== "split") at++;
  const assignments = args.slice(own.length, at);
  if (!own.every(isLiteral) || assignments.some(({ start }) => isEvaluated(start)))
    return guess(program, args);

  const words = args.slice(at);
  if (words.length === 0) return {};
  if (program !== "xargs") return { commands: [{ words, assignments }] };
  const placeholders = own.flatMap(({ value }, index) =>
    value.startsWith("-I") ? value.slice(2) || (own[index + 1]?.value ?? "") : [],
  );
  return { commands: [{ words: [...placeholders.reduce(withPlaceholder, words), unknownWord("…")] }] };
}

function unwrapFind(args: Word[]): Wrapped {
  const commands: { words: Word[] }[] = [];
  let open: Word[] | undefined;
  for (const word of args) {
    const isEnd = word.value === ";" || (word.value === "+" && open?.at(-1)?.value === "{}");
    if (!open && /^-(exec|ok)(dir)?$/.test(word.value)) {
      open = [];
      commands.push({ words: open });
    } else if (isEnd) open = undefined;
    else open?.push(word);
  }
  // A word whose value is unknown could be `-exec` or `;`. Running a command needs both, so a single quoted word is
  // not enough.
  const unknown = args.filter(
    (word) => !isLiteral(word) && (word.kind === "split" || /^[-;+]?$/.test(word.start.slice(0, 1))),
  );
  const hasEnd = args.some(({ value }) => value === ";" || value === "+");
  const isUnsure = unknown.some(({ kind }) => kind !== "quoted") || unknown.length > (hasEnd ? 0 : 1);
  return {
    commands: commands.map(({ words }) => ({ words: withPlaceholder(words, "{}") })),
    uncertainty: isUnsure ? "find may be given a command to run" : undefined,
  };
}

/** Treats a script file as an ordinary program, unless its path (such as `/dev/stdin`) reads the command's input. */
function unwrapScriptFile(words: Word[]): Wrapped {
  const [file] = words;
  if (!file || !isLiteral(file) || /^-|(^|\/)(dev|proc|fd|std(in|out|err)|\d+)(\/|$)/.test(file.value))
    return { uncertainty: "it runs a shell on its input" };
  return { commands: [{ words }], runsUnreadCode: true };
}

function unwrapShell(program: string, args: Word[]): Wrapped {
  if (args.length === 1 && /^--(version|help)$/.test(args[0]?.text ?? "")) return {};
  let at = 0;
  let hasCommand = false;
  let isUnderstood = true;
  while (/^[-+]/.test(args[at]?.value ?? "")) {
    const option = args[at]?.value ?? "";
    at++;
    if (option === "--" || option === "-") break;
    isUnderstood &&= /^(-[acefhlnuvxCETo]+|\+[aefuvxCETo]+|--(norc|noprofile|login))$/.test(option);
    if (option.startsWith("--")) continue;
    hasCommand ||= option.includes("c");
    for (const _ of option.matchAll(/o/gi)) {
      isUnderstood &&= HARMLESS_SHELL_OPTION.test(args[at]?.value ?? "");
      at++;
    }
  }
  const script = args.slice(at, at + 1);
  const wrapped = hasCommand ? { script } : unwrapScriptFile(args.slice(at));
  // The parser knows bash. Other shells end `$'…'` at another quote, and take `&>` for two operators.
  const isOtherDialect = program !== "bash" && hasCommand && /\$'|&>/.test(script[0]?.value ?? "");
  if (isUnderstood && !isOtherDialect && args.slice(0, at).every(isLiteral)) return wrapped;
  return { ...wrapped, uncertainty: `${program} is given options or syntax whose effect is not known` };
}

/** Whether an interpreter takes its code from its arguments or its input, and not from a file or a module. */
function hasInlineCode(args: Word[]): boolean {
  const operand = args.findIndex(({ start }) => !/^-./.test(start));
  const options = (operand < 0 ? args : args.slice(0, operand)).map(({ value }) => value);
  if (options.some((option) => /^(-[vV]|--version|--help|--test)$/.test(option))) return false;
  const file = args[operand];
  const isFile = file !== undefined && isLiteral(file) && !/^(-$|eval$|\/dev\/|\/proc\/)/.test(file.value);
  return !isFile || options.some((option) => /^(-[A-Za-z]*[ceEpr]|--(eval|print))/.test(option));
}

/** What a command runs besides itself, as far as its words tell. */
export function unwrap(words: Word[]): Wrapped {
  const program = programOf(words);
  const args = words.slice(1);
  const operands = args[0]?.value === "--" ? args.slice(1) : args;
  if (program === "command" && /^-[vV]$/.test(args[0]?.value ?? "")) return {};
  const usage = USAGES.get(program);
  if (usage) return unwrapByUsage(program, args, usage);
  if (program === "find") return unwrapFind(args);
  if (program === "eval") return { script: operands };
  if (program === "trap")
    return { script: operands.slice(0, 1).filter(({ text }) => !/^-[lp]?$/.test(text)) };
  if (program === "source" || program === ".") return unwrapScriptFile(operands);
  if (SHELLS.test(program)) return unwrapShell(program, args);
  if (OTHER_WRAPPERS.test(program)) return guess(program, args);
  if (/^[gmn]?awk$/.test(program) && awkMayRunCommand(args)) return { uncertainty: "awk may run a command" };
  if (/^g?sed$/.test(program) && sedMayRunCommand(args)) return { uncertainty: "sed may run a command" };
  return { runsUnreadCode: INTERPRETERS.test(program) && hasInlineCode(args) };
}
