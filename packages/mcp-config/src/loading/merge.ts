import { isRecord } from "@saddlery/contracts";
import { isSameData, valueAt } from "../data.js";
import { alignLists } from "../editing/align.js";

function mergeList(written: unknown[], before: unknown[], after: unknown[]): unknown[] {
  const pairings = alignLists(before, after);
  // Remember how removed items were written, since a moved item appears as one removal and one insertion.
  const displaced = new Map<string, unknown>();
  for (const { from, to } of pairings) {
    if (from !== undefined && (to === undefined || !isSameData(before[from], after[to])))
      displaced.set(JSON.stringify(before[from]), written[from]);
  }
  return pairings.flatMap(({ from, to }) => {
    if (to === undefined) return [];
    if (from !== undefined && isSameData(before[from], after[to])) return [written[from]];
    return [displaced.get(JSON.stringify(after[to])) ?? after[to]];
  });
}

/**
 * A three-way merge: applies the difference between `before` and `after` to `written`. `written` is the value as its
 * file has it, and the other two are the old and new values as Saddlery would write them. Everything else keeps its
 * spelling, and omitted keys stay omitted.
 */
export function merge(written: unknown, before: unknown, after: unknown): unknown {
  if (isSameData(before, after)) return written;
  if (Array.isArray(written) && Array.isArray(before) && Array.isArray(after))
    return written.length === before.length ? mergeList(written, before, after) : after;
  if (!isRecord(written) || !isRecord(after)) return after;
  const keys = [...new Set([...Object.keys(written), ...Object.keys(after)])];
  const merged = keys.map((key) => [
    key,
    merge(valueAt(written, [key]), valueAt(before, [key]), valueAt(after, [key])),
  ]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}
