// Edits of comma-separated members between brackets: JSON's objects and lists, and TOML's arrays. Commas
// and comments stay where they are, and `removeMember` is the exact reverse of each way of adding one.
import { hasBreak, indentAt, lineEndOf, type Span, splice } from "./syntax.js";

/** From an opening bracket to its closing one. */
export interface Brackets extends Span {
  members: Span[];
}

/** How a new member is written. */
export interface NewMember {
  /**
   * Returns the member's text. If `indent` is given, the text starts a line with that indentation, and may span lines.
   */
  text(indent?: string): string;
  /** One level of indentation. */
  unit: string;
  /** Whether it gets a line of its own between brackets that are empty. */
  opensBrackets: boolean;
}

export interface Mark extends Span {
  text: string;
}

/** The commas and comments in a gap between members, which holds nothing else but white space. */
export function marksIn(text: string, start: number, end: number): Mark[] {
  return [...text.slice(start, end).matchAll(/,|(?:\/\/|#)[^\r\n]*|\/\*.*?\*\//gs)].map((match) => ({
    text: match[0],
    start: start + match.index,
    end: start + match.index + match[0].length,
  }));
}

export const isComma = (mark: Mark): boolean => mark.text === ",";

function append(text: string, brackets: Brackets, member: NewMember): string {
  const eol = lineEndOf(text);
  const close = brackets.end - 1;
  const outer = indentAt(text, brackets.start);
  const last = brackets.members.at(-1);
  const from = last?.end ?? brackets.start + 1;
  const marks = marksIn(text, from, close);
  const isSpread = last !== undefined && hasBreak(text.slice(brackets.start, last.start));
  const inner = isSpread ? indentAt(text, last.start) : outer + member.unit;
  if (!last && marks.length === 0) {
    return member.opensBrackets
      ? splice(text, close, close, eol + inner + member.text(inner) + eol + outer)
      : splice(text, from, from, member.text());
  }
  // Insert after the last member's comma and comments, so that they stay with that member.
  const at = marks.at(-1)?.end ?? from;
  const hasComma = marks.some(isComma);
  const written =
    isSpread || hasBreak(text.slice(at, close)) ? eol + inner + member.text(inner) : ` ${member.text()}`;
  const added = splice(text, at, at, hasComma ? `${written},` : written);
  return last && !hasComma ? splice(added, from, from, ",") : added;
}

/** The first line end in a gap that comes after its comma, and is not inside a comment. */
export function firstLineEnd(text: string, start: number, end: number): number | undefined {
  const marks = marksIn(text, start, end);
  const comma = marks.findIndex(isComma);
  let from = marks[comma]?.end ?? start;
  for (const next of [...marks.slice(comma + 1), { start: end, end }]) {
    const found = text.slice(from, next.start).search(/[\r\n]/);
    if (found >= 0) return from + found;
    from = next.end;
  }
  return undefined;
}

/** Adds a member so that it has the given index. */
export function insertMember(text: string, brackets: Brackets, index: number, member: NewMember): string {
  const next = brackets.members[index];
  if (!next) return append(text, brackets, member);
  // A comment that ends a line is about the member before it, and one on its own line about the one after.
  const at = firstLineEnd(text, brackets.members[index - 1]?.end ?? brackets.start + 1, next.start);
  if (at === undefined) return splice(text, next.start, next.start, `${member.text()}, `);
  const indent = indentAt(text, next.start);
  return splice(text, at, at, `${lineEndOf(text)}${indent}${member.text(indent)},`);
}

/** The line end and indentation that a gap ends with, or else its last space. */
function leadIn(gap: string): string {
  const lineStart = Math.max(gap.lastIndexOf("\n"), gap.lastIndexOf("\r"));
  if (lineStart < 0) return gap.endsWith(" ") ? " " : "";
  return gap.slice(gap.startsWith("\r\n", lineStart - 1) ? Math.max(lineStart - 1, 0) : lineStart);
}

/**
 * Takes out a member and one comma: its own, or else the one before it. Every comment around it stays.
 * Without `b`:
 *
 *     [a, b, c]           is  [a, c]           the space after it goes
 *     [a, b]              is  [a]              it ends a line or the list, so the space before it goes
 *     [a, // one⏎ b⏎]     is  [a // one⏎]      the same, and that space is a line end
 *     [a, // one⏎ b]      is  [a // one⏎ ]     that line end stays, or the comment would take the bracket
 *     [⏎ b⏎]              is  []               it was alone, so the brackets close up
 */
export function removeMember(text: string, brackets: Brackets, index: number): string {
  const { members } = brackets;
  const member = members[index];
  if (!member) return text;
  const gapStart = members[index - 1]?.end ?? brackets.start + 1;
  const before = marksIn(text, gapStart, member.start);
  const ownComma = marksIn(text, member.end, members[index + 1]?.start ?? brackets.end - 1).find(isComma);
  const rest = (ownComma ? splice(text, ownComma.start, ownComma.end) : text).slice(member.end);
  const gap = text.slice(before.at(-1)?.end ?? gapStart, member.start);
  const lead = leadIn(gap);

  const endsLine = /^[ \t]*[\r\n]/.test(rest);
  const followsLineComment = /^(\/\/|#)/.test(before.at(-1)?.text ?? "") && lead === gap;
  const takesLead = endsLine || (/^[ \t]*[\]}]/.test(rest) && !followsLineComment);
  const isAlone = members.length === 1 && before.length === 0 && hasBreak(lead);
  let trail: string | undefined;
  if (!takesLead) trail = /^[ \t]*/.exec(rest)?.[0];
  else if (isAlone) trail = /^(?:\r\n|\r|\n)[ \t]*(?=[\]}])/.exec(rest)?.[0];
  const head = text.slice(0, member.start - (takesLead ? lead.length : 0));
  const earlierComma = ownComma ? undefined : before.find(isComma);
  return (
    (earlierComma ? splice(head, earlierComma.start, earlierComma.end) : head) +
    rest.slice(trail?.length ?? 0)
  );
}
