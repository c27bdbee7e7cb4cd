// jsonc-parser finds the places. Its own editor is not used, since it moves and deletes comments.
import {
  createScanner,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { indentAt, lineEndOf, type Path, type Syntax, SyntaxFault, splice } from "./syntax.js";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
const END_OF_INPUT = 17;

interface Token {
  text: string;
  start: number;
  end: number;
}

const endOf = (node: Node): number => node.offset + node.length;
const hasBreak = (text: string): boolean => /[\r\n]/.test(text);

/** The commas and comments between two offsets. */
function marksIn(text: string, start: number, end: number): Token[] {
  const scanner = createScanner(text.slice(start, end));
  const marks: Token[] = [];
  while ((scanner.scan() as number) !== END_OF_INPUT) {
    const from = start + scanner.getTokenOffset();
    const token = text.slice(from, from + scanner.getTokenLength());
    if (token.trim()) marks.push({ text: token, start: from, end: from + token.length });
  }
  return marks;
}

/** Of two properties with one name, the last counts. */
function memberOf(container: Node | undefined, step: string | number): Node | undefined {
  return container?.type === "array"
    ? container.children?.[Number(step)]
    : container?.children?.findLast(({ children }) => children?.[0]?.value === step);
}

const valueNode = (member: Node | undefined): Node | undefined =>
  member?.type === "property" ? member.children?.[1] : member;

/** Text with no line break in it was written compactly, and stays so. */
const isCompact = (text: string): boolean => !hasBreak(text.trim()) && text.trim() !== "{}";
const unitOf = (text: string): string => /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";

function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, unitOf(text)).replaceAll("\n", lineEndOf(text) + indent);
}

/** Each case is the exact reverse of one in `remove`. */
function append(text: string, container: Node, key: string | number, value: unknown): string {
  const member = (indent?: string): string =>
    (typeof key === "string" ? `${JSON.stringify(key)}:${indent === undefined ? "" : " "}` : "") +
    render(text, value, indent);
  const eol = lineEndOf(text);
  const close = endOf(container) - 1;
  const outer = indentAt(text, container.offset);
  const last = container.children?.at(-1);
  const from = last ? endOf(last) : container.offset + 1;
  const marks = marksIn(text, from, close);
  const inner =
    last && hasBreak(text.slice(container.offset, last.offset))
      ? indentAt(text, last.offset)
      : outer + unitOf(text);
  if (!last && marks.length === 0) {
    return isCompact(text)
      ? splice(text, from, from, member())
      : splice(text, close, close, eol + inner + member(inner) + eol + outer);
  }
  // After the last member's comma and comments, so that they stay with it.
  const at = marks.at(-1)?.end ?? from;
  const ownLine =
    hasBreak(text.slice(at, close)) ||
    (last !== undefined && hasBreak(text.slice(container.offset, last.offset)));
  const hasComma = marks.some((mark) => mark.text === ",");
  const added = splice(
    text,
    at,
    at,
    (ownLine ? eol + inner + member(inner) : ` ${member()}`) + (hasComma ? "," : ""),
  );
  return last && !hasComma ? splice(added, from, from, ",") : added;
}

function remove(text: string, container: Node, member: Node): string {
  const siblings = container.children ?? [];
  const [previous, next] = [siblings[siblings.indexOf(member) - 1], siblings[siblings.indexOf(member) + 1]];
  const close = endOf(container) - 1;
  const gapStart = previous ? endOf(previous) : container.offset + 1;
  const before = marksIn(text, gapStart, member.offset);
  const ownComma = marksIn(text, endOf(member), next?.offset ?? close).find((mark) => mark.text === ",");
  const rest = (ownComma ? splice(text, ownComma.start, ownComma.end) : text).slice(endOf(member));
  const gap = text.slice(before.at(-1)?.end ?? gapStart, member.offset);
  const lead = /(?:\r\n|\r|\n)[ \t]*$| ?$/.exec(gap)?.[0] ?? "";

  const endsLine = /^[ \t]*[\r\n]/.test(rest);
  const isCommentedOut = before.at(-1)?.text.startsWith("//") && lead === gap;
  const takesLead = endsLine || (/^[ \t]*[\]}]/.test(rest) && !isCommentedOut);
  const isAlone = siblings.length === 1 && before.length === 0 && hasBreak(lead);
  const trail = !takesLead
    ? /^[ \t]*/.exec(rest)?.[0]
    : isAlone
      ? /^(?:\r\n|\r|\n)[ \t]*(?=[\]}])/.exec(rest)?.[0]
      : "";
  const head = text.slice(0, member.offset - (takesLead ? lead.length : 0));
  const earlierComma = ownComma ? undefined : before.find((mark) => mark.text === ",");
  return (
    (earlierComma ? splice(head, earlierComma.start, earlierComma.end) : head) +
    rest.slice(trail?.length ?? 0)
  );
}

function set(text: string, path: Path, value: unknown): string {
  const eol = lineEndOf(text);
  const root = parseTree(text, [], OPTIONS);
  if (!root) return set(`${text}${text === "" || /[\r\n]$/.test(text) ? "" : eol}{}${eol}`, path, value);
  const container = path.slice(0, -1).reduce((node, step) => valueNode(memberOf(node, step)) ?? node, root);
  const key = path.at(-1) ?? "";
  const member = memberOf(container, key);
  const old = valueNode(member);
  if (!member || !old) return value === undefined ? text : append(text, container, key, value);
  if (value !== undefined) {
    const isSpread = hasBreak(text.slice(old.offset, endOf(old)));
    return splice(
      text,
      old.offset,
      endOf(old),
      render(text, value, isSpread ? indentAt(text, member.offset) : undefined),
    );
  }
  const removed = remove(text, container, member);
  // An earlier property of the same name would come to light.
  return container.type === "object" ? set(removed, path, undefined) : removed;
}

export const json: Syntax = {
  editsLists: true,
  set,
  parse(text) {
    const errors: ParseError[] = [];
    const data: unknown = parse(text, errors, OPTIONS);
    const [fault] = errors;
    if (fault)
      throw new SyntaxFault(
        printParseErrorCode(fault.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase(),
        fault.offset,
      );
    return data === undefined ? {} : data;
  },
};
