import type { Assignment, SyntaxNode, Word as WordNode } from "unbash";

/** One word of a command. */
export interface Word {
  /** As typed. */
  text: string;
  /** Without its quotes. */
  value: string;
  /** The start of `value` that is known before the command runs. */
  start: string;
  /**
   * `literal`: all of it is known. `quoted`: one word, of unknown text. `glob`: the names of some files.
   * `split`: any number of words, of unknown text.
   */
  kind: "literal" | "quoted" | "glob" | "split";
}

export const isLiteral = ({ kind }: Word): boolean => kind === "literal";

export const mayBeOption = ({ kind, start }: Word): boolean =>
  /^[-+]/.test(start) || (kind !== "literal" && start === "");

export const literalWord = (value: string): Word => ({ text: value, value, start: value, kind: "literal" });

/** A word that a program such as `xargs` supplies when it runs. */
export const unknownWord = (text: string): Word => ({ text, value: text, start: "", kind: "split" });

/** The name of a command's program, without its folder. */
export const programOf = (words: Word[]): string => words[0]?.value.split("/").at(-1) ?? "";

function kindOf(part: SyntaxNode): Word["kind"] {
  if (part.type === "Literal" || part.type === "SingleQuoted") return "literal";
  // A null character ends the text early, and other escapes depend on the locale.
  if (part.type === "AnsiCQuoted") return /^[\t\n -~]*$/.test(part.value) ? "literal" : "quoted";
  if (part.type === "Glob") return part.text.includes("$") || part.text.includes("`") ? "split" : "glob";
  if (part.type !== "DoubleQuoted") return "split";
  if (part.parts.every(({ type }) => type === "Literal")) return "literal";
  // "$@" and "${list[@]}" give several words, though they are quoted.
  return part.text.includes("@") ? "split" : "quoted";
}

function knownStart(parts: readonly SyntaxNode[]): string {
  let start = "";
  for (const part of parts) {
    if (part.type === "DoubleQuoted") start += knownStart(part.parts);
    else if (kindOf(part) === "literal" && "value" in part) start += part.value;
    if (kindOf(part) !== "literal") break;
  }
  return start;
}

export function wordOf(node: WordNode | Assignment): Word {
  if (node.type === "Assignment") {
    const name = node.text.slice(0, node.text.indexOf("=") + 1);
    if (node.value.type !== "Word") return { ...unknownWord(node.text), start: name };
    const { value, start, kind } = wordOf(node.value);
    // The value of an assignment is never split.
    return {
      text: node.text,
      value: name + value,
      start: name + start,
      kind: kind === "literal" ? kind : "quoted",
    };
  }
  const { text, value, parts = [] } = node;
  const kinds = new Set(parts.map(kindOf));
  if (kinds.has("glob") && kinds.has("quoted")) kinds.add("split");
  const kind = (["split", "glob", "quoted"] as const).find((candidate) => kinds.has(candidate)) ?? "literal";
  return { text, value, start: kind === "literal" ? value : knownStart(parts), kind };
}
