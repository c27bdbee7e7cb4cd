import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";
import { builtinUncertainty } from "./builtins.js";
import { syntaxUncertainty } from "./syntax.js";
import { isLiteral, programOf, type Word, wordOf } from "./words.js";
import { unwrap } from "./wrappers.js";

/** One program that a command line runs. */
export interface Invocation {
  words: Word[];
  /** The variables that are set for it, apart from the safe ones. */
  assignments: Word[];
  /** The commands that run it, such as `sudo`, outermost first. */
  wrappers: Invocation[];
  /** It runs code that is not read: a script file, or a program in another language. */
  runsUnreadCode?: boolean;
}

/** What a command line does, as far as its text tells. */
export interface ShellLine {
  source: string;
  invocations: Invocation[];
  /** The files that it redirects to or from. */
  redirects: { file: Word; writes: boolean }[];
  /** True if the line sets a variable for the commands that follow. */
  setsVariable?: boolean;
  /** True if the line has more than sequences and pipes, such as a subshell, a loop or a background job. */
  isCompound?: boolean;
  /** Why it may run more than `invocations`. */
  uncertainty?: string;
}

const COMPOUNDS = /^(Subshell|BraceGroup|If|For|While|Case|Select|Function|Coproc|TestCommand|HereDoc)$/;
const MAX_LENGTH = 100_000;
const MAX_NESTING = 8;
/** Text inside `eval` or a wrapper is read again at each level. This bounds all of that together. */
const MAX_TOTAL_LENGTH = 4 * MAX_LENGTH;

/** Finds every program in a command line: in chains, pipes, substitutions, here-documents, wrappers and `sh -c`. */
export function readShell(source: string, safeVariables: readonly string[]): ShellLine {
  const line: ShellLine = { source, invocations: [], redirects: [] };
  let totalLength = 0;

  function noteUncertainty(reason: string | undefined): void {
    line.uncertainty ??= reason;
  }

  function isWithinLimits(length: number, nesting: number): boolean {
    totalLength += length;
    if (length <= MAX_LENGTH && totalLength <= MAX_TOTAL_LENGTH && nesting <= MAX_NESTING) return true;
    noteUncertainty(`it is over the limit of ${MAX_LENGTH} characters or ${MAX_NESTING} nested commands`);
    return false;
  }

  const unsafe = (assignments: Word[]): Word[] =>
    assignments.filter(({ start }) => !safeVariables.includes(start.split("=", 1)[0] ?? ""));

  function readInvocation(invocation: Invocation, nesting: number): void {
    const { words, wrappers } = invocation;
    const [name, ...args] = words;
    const length = words.reduce((sum, { text }) => sum + text.length, 0);
    if (!name || !isWithinLimits(length, nesting)) return;
    line.invocations.push(invocation);
    // `~` and `%1` stand for a folder and a job.
    if (!isLiteral(name) || /\s|^%|^~[^/]*$/.test(name.value))
      noteUncertainty("its program is only known when it runs");
    noteUncertainty(builtinUncertainty(programOf(words), args));

    const { commands = [], script, runsUnreadCode, uncertainty: reason } = unwrap(words);
    noteUncertainty(reason);
    invocation.runsUnreadCode = runsUnreadCode;
    for (const { words: inner, assignments = [] } of commands)
      readInvocation(
        { words: inner, assignments: unsafe(assignments), wrappers: [...wrappers, invocation] },
        nesting + 1,
      );
    if (!script) return;
    if (!script.every(isLiteral)) noteUncertainty("it runs text that is only known then");
    readScript(script.map(({ value }) => value).join(" "), nesting + 1);
  }

  function readCommand({ prefix, name, args }: Command, nesting: number): void {
    const assignments = unsafe(prefix.flatMap((item) => (item.type === "Assignment" ? wordOf(item) : [])));
    if (name) readInvocation({ words: [name, ...args].map(wordOf), assignments, wrappers: [] }, nesting);
    else if (assignments.length > 0) line.setsVariable = true;
  }

  function readRedirect({ operator, target }: Redirect): void {
    if (!target) return;
    const file = wordOf(target);
    const isDescriptor = operator.endsWith("&") && /^(\d+|-)$/.test(file.value);
    if (isLiteral(file) && (isDescriptor || file.value === "/dev/null")) return;
    line.redirects.push({ file, writes: operator.includes(">") });
  }

  function readScript(text: string, nesting: number): void {
    if (!isWithinLimits(text.length, nesting)) return;
    if (/[^\P{Cc}\n\t]/u.test(text)) noteUncertainty("it holds control characters");
    // Bash joins continued lines before it looks for `$'` and other operators, but the parser joins them afterwards.
    if (/\S\\\n/.test(text)) noteUncertainty("it continues a line in the middle of a word");
    const visit = (node: SyntaxNode): void => {
      // Arithmetic evaluates the text of any variable in it, but on numbers alone it runs nothing.
      if (node.type === "ArithmeticExpansion" && /^\$\(\([\d +*/%-]+\)\)$/.test(node.text)) return;
      noteUncertainty(syntaxUncertainty(node, safeVariables));
      if (COMPOUNDS.test(node.type) || (node.type === "Statement" && node.background)) line.isCompound = true;
      if (node.type === "Command") readCommand(node, nesting);
      if (node.type === "Redirect") readRedirect(node);
      forEachChild(node, visit);
    };
    try {
      visit(parse(text));
    } catch {
      noteUncertainty("it is not valid shell");
    }
  }

  readScript(source, 0);
  return line;
}
