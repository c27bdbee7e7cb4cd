import { type Command, forEachChild, parse, type SyntaxNode, type Word } from "unbash";

/** One program that a command line runs. */
export interface Invocation {
  /** Its words without their quotes, and as typed. An unsafe assignment leads both. */
  forms: string[];
  /** What it may come down to once assignments, folders and wrappers such as `sudo` are taken away. */
  readings: string[];
  /** The start of each reading whose rest is only known when it runs. */
  openings: string[];
}

/** What a command line does, as far as its text tells. */
export interface ShellLine {
  invocations: Invocation[];
  /** Why it cannot be allowed by looking at its programs. */
  doubt?: string;
}

const MAX_LENGTH = 100_000;
const MAX_NESTING = 4;
const MAX_WRAPPED_WORDS = 64;
const SHELLS = /^(sh|bash|zsh|dash|ksh|fish)$/;
const WRAPPERS =
  /^(env|sudo|doas|command|builtin|exec|nohup|nice|ionice|time|timeout|stdbuf|setsid|xargs|find|watch|busybox|flock|chroot)$/;

/** Nodes that do nothing but run the commands and expand the words in them. */
const UNDERSTOOD = new Set(
  `Script Statement CompoundList Pipeline AndOr Time Negation Subshell BraceGroup If Elif While For Case CaseItem Redirected
  Command Redirect HereString HereDoc HereDocDelimiter HereDocBody FileDescriptor Assignment Word Literal Glob SingleQuoted
  DoubleQuoted AnsiCQuoted SimpleExpansion ParameterExpansion Default Remove Replace CaseModification CommandExpansion
  ProcessSubstitution BraceExpansion`.split(/\s+/),
);

type Argument = Pick<Word, "text" | "value"> & { isStatic: boolean };

function isStatic(node: SyntaxNode): boolean {
  if (node.type === "Word" || node.type === "DoubleQuoted") return (node.parts ?? []).every(isStatic);
  return node.type === "Literal" || node.type === "SingleQuoted" || node.type === "AnsiCQuoted";
}

function argumentsOf({ name, args }: Command): Argument[] {
  return [...(name ? [name] : []), ...args].map((word) =>
    word.type === "Word"
      ? { text: word.text, value: word.value, isStatic: isStatic(word) }
      : { text: word.text, value: word.text, isStatic: isStatic(word.value) },
  );
}

const programOf = (words: Argument[]): string => words[0]?.value.split("/").at(-1) ?? "";

function doubtAbout(node: SyntaxNode, isSafe: (variable: string) => boolean): string | undefined {
  if (!UNDERSTOOD.has(node.type)) return "it uses shell syntax whose effect cannot be told from its text";
  switch (node.type) {
    case "Script":
      return node.errors?.length ? "it is not valid shell" : undefined;
    case "CommandExpansion":
    case "ProcessSubstitution":
      return node.script ? undefined : "it nests too deeply";
    case "Redirect": {
      const target = node.target && isStatic(node.target) ? node.target.value : "";
      const isHarmless = target === "/dev/null" || (node.operator.endsWith("&") && /^(\d+|-)$/.test(target));
      return isHarmless ? undefined : "it redirects to or from a file";
    }
    case "ParameterExpansion":
      return node.prefix === "!" || node.index || node.operation?.operator.endsWith("=")
        ? "it evaluates or sets a variable"
        : undefined;
    case "Assignment":
      return node.index ? "it evaluates an index" : undefined;
    case "For":
      return isSafe(node.name.value) || /^(?!path$|.*proxy$)[a-z]+$/.test(node.name.value)
        ? undefined
        : `it sets ${node.name.value}`;
    default:
      return undefined;
  }
}

/** Finds every program in a command line: in chains, pipes, substitutions, here-documents and `sh -c`. */
export function readShell(source: string, safeVariables: readonly string[]): ShellLine {
  const line: ShellLine = { invocations: [] };
  const doubt = (reason: string | undefined): void => {
    line.doubt ??= reason;
  };
  const isSafe = (variable: string): boolean => safeVariables.includes(variable);

  function readInner(words: Argument[], nesting: number): void {
    const program = programOf(words);
    if (!SHELLS.test(program) && program !== "eval" && program !== "trap") return;
    const flag = SHELLS.test(program) ? words.findIndex(({ value }) => /^-[a-z]*c[a-z]*$/.test(value)) : 0;
    const rest = words.slice(flag + 1);
    const script = program === "eval" ? rest : rest.filter(({ value }) => !value.startsWith("-")).slice(0, 1);
    if (flag < 0) {
      doubt(
        words.slice(1).every(({ value }) => value.startsWith("-"))
          ? "it runs a shell on its input"
          : undefined,
      );
      return;
    }
    if (!script.every((word) => word.isStatic)) doubt("it runs text that is only known then");
    readScript(script.map(({ value }) => value).join(" "), nesting + 1);
  }

  function readCommand(command: Command, nesting: number): void {
    const words = argumentsOf(command);
    const unsafe = command.prefix.flatMap((item) =>
      item.type === "Assignment" && !isSafe(item.name) ? item.text : [],
    );
    if (!words[0]) {
      doubt(unsafe.length > 0 ? "it sets a variable" : undefined);
      return;
    }
    if (!words[0].isStatic || /\s/.test(words[0].value)) doubt("its program is only known when it runs");
    const isWrapper = WRAPPERS.test(programOf(words));
    if (
      isWrapper &&
      (words.length > MAX_WRAPPED_WORDS || words.some(({ value }) => /^(-S|--split-string)/.test(value)))
    )
      doubt("it wraps a command that cannot be read");
    const tails = isWrapper
      ? words.slice(0, MAX_WRAPPED_WORDS).map((_, index) => words.slice(index))
      : [words];
    const spelled = (tail: Argument[], end?: number): string =>
      [programOf(tail), ...tail.slice(1, end).map(({ value }) => value)].join(" ");
    const forms = (["value", "text"] as const).map((form) =>
      [...unsafe, ...words.map((word) => word[form])].join(" "),
    );
    line.invocations.push({
      forms,
      readings: [...forms, words.map(({ value }) => value).join(" "), ...tails.map((tail) => spelled(tail))],
      openings: tails.flatMap((tail) => {
        const end = tail.findIndex((word) => !word.isStatic);
        return end < 0 ? [] : end === 0 ? "" : `${spelled(tail, end)} `;
      }),
    });
    for (const tail of tails) readInner(tail, nesting);
  }

  function readScript(text: string, nesting: number): void {
    if (text.length > MAX_LENGTH || nesting > MAX_NESTING) {
      doubt("it is too long or too deeply nested to read");
      return;
    }
    if (/[^\P{Cc}\n\t]/u.test(text)) doubt("it holds control characters");
    const visit = (node: SyntaxNode): void => {
      doubt(doubtAbout(node, isSafe));
      if (node.type === "Command") readCommand(node, nesting);
      forEachChild(node, visit);
    };
    try {
      visit(parse(text));
    } catch {
      doubt("it is not valid shell");
    }
  }

  readScript(source, 0);
  return line;
}
