import { type Brackets, firstLineEnd, isComma, marksIn } from "./brackets.js";
import { hasBreak, indentAt, lineEndOf, type Span, startsLine } from "./syntax.js";

/** An item of a list, with the comments about it. The four texts, in order, make up its span. */
interface Item extends Span {
  /** The comments before it, with the white space after them. */
  lead: string;
  /** Its value, with any comments between that and its comma. */
  body: string;
  /** Its comma, if it has one. */
  comma: string;
  /** The comments that end its line. */
  trail: string;
}

/**
 * Finds an item's span, including its comments. A comment that ends a line belongs to the item before it. Any other
 * comment after a comma belongs to the next item.
 */
function itemAt(text: string, { members, ...list }: Brackets, member: Span, index: number): Item {
  const gapStart = members[index - 1]?.end ?? list.start + 1;
  const before = marksIn(text, gapStart, member.start);
  const leadFrom = firstLineEnd(text, gapStart, member.start) ?? before.find(isComma)?.end ?? gapStart;
  const start = before.find((mark) => mark.start >= leadFrom)?.start ?? member.start;

  const gapEnd = members[index + 1]?.start ?? list.end - 1;
  const after = marksIn(text, member.end, gapEnd);
  const comma = after.find(isComma);
  const lineEnd = firstLineEnd(text, member.end, gapEnd);
  const lastOwn = after.findLast((mark) => mark.end <= (lineEnd ?? comma?.end ?? gapEnd));
  const end = lastOwn?.end ?? member.end;
  let bodyEnd = member.end;
  if (comma && comma !== after[0]) bodyEnd = comma.start;
  else if (!comma && lineEnd === undefined) bodyEnd = end;
  const commaEnd = comma?.end ?? bodyEnd;
  return {
    start,
    end,
    lead: text.slice(start, member.start),
    body: text.slice(member.start, bodyEnd),
    comma: text.slice(bodyEnd, commaEnd),
    trail: text.slice(commaEnd, end),
  };
}

/** Renders `item` at the position of `place`, adding line breaks where needed to keep its comments attached to it. */
function inPlaceOf(text: string, place: Item, item: Item): string {
  const newLine = (): string => lineEndOf(text) + indentAt(text, place.start);
  const opening = hasBreak(item.lead) && !startsLine(text, place.start) ? newLine() : "";
  const closing = item.trail !== "" && !/^[ \t]*[\r\n]/.test(text.slice(place.end)) ? newLine() : "";
  return opening + item.lead + item.body + place.comma + item.trail + closing;
}

/**
 * Puts the item at `order[index]` in the place `index`, spelled as it is and with its comments. The commas and
 * the layout stay, so `[⏎ 'a', // one⏎ "b"⏎]` in the order `[1, 0]` is `[⏎ "b",⏎ 'a' // one⏎]`.
 */
export function reorderItems(text: string, list: Brackets, order: number[]): string {
  const items = list.members.map((member, index) => itemAt(text, list, member, index));
  const pieces: string[] = [];
  let copiedUpTo = 0;
  for (const [index, place] of items.entries()) {
    const item = items[order[index] ?? index];
    if (!item || item === place) continue;
    pieces.push(text.slice(copiedUpTo, place.start), inPlaceOf(text, place, item));
    copiedUpTo = place.end;
  }
  return pieces.join("") + text.slice(copiedUpTo);
}
