// Cursors for lists of skills. A cursor names the last skill of its page, so that nothing is skipped or repeated if the
// list changes between pages.
import { Buffer } from "node:buffer";
import { compareText } from "@saddlery/contracts";
import { invalidParams } from "../errors.js";

const PREFIX = "after:";

const foreignCursor = (): Error => invalidParams("This cursor is not one of ours. List again without one.");

/** Encodes the name as UTF-16, which preserves any string, even one with a lone surrogate. */
function cursorAfter(name: string): string {
  return PREFIX + Buffer.from(name, "utf16le").toString("base64url");
}

/** The items that follow a cursor, by name. */
export function itemsAfter<Item extends { name: string }>(items: Item[], cursor: string | undefined): Item[] {
  const sorted = items.toSorted((a, b) => compareText(a.name, b.name));
  // Some clients send an empty cursor for the first page.
  if (!cursor) return sorted;
  const last = Buffer.from(cursor.slice(PREFIX.length), "base64url").toString("utf16le");
  if (last === "" || cursorAfter(last) !== cursor) throw foreignCursor();
  return sorted.filter(({ name }) => compareText(name, last) > 0);
}

/** The cursor of a page that took the first `count` of `items`. Undefined if it is the last page. */
export function nextCursor(items: { name: string }[], count: number): string | undefined {
  const last = count < items.length ? items[count - 1] : undefined;
  return last && cursorAfter(last.name);
}

/** Throws if a cursor is given for a list that has only one page. An empty cursor counts as none. */
export function refuseCursor(cursor: string | undefined): void {
  if (cursor) throw foreignCursor();
}
