import { isSameData } from "../data.js";

/** Past this many comparisons, the changed stretch of two lists is paired by position. */
const MAX_COMPARISONS = 250_000;

/** An index in the old list and one in the new. A removed item has only `from`, and an inserted one only `to`. */
export interface Pairing {
  from?: number;
  to?: number;
}

/** The index pairs of a longest common subsequence. */
function commonItems(before: unknown[], after: unknown[]): [from: number, to: number][] {
  if (before.length * after.length > MAX_COMPARISONS) return [];
  const width = after.length + 1;
  const lengths = new Uint32Array((before.length + 1) * width);
  const lengthAt = (from: number, to: number): number => lengths[from * width + to] ?? 0;
  for (let from = before.length - 1; from >= 0; from--) {
    for (let to = after.length - 1; to >= 0; to--) {
      lengths[from * width + to] = isSameData(before[from], after[to])
        ? lengthAt(from + 1, to + 1) + 1
        : Math.max(lengthAt(from + 1, to), lengthAt(from, to + 1));
    }
  }
  const common: [number, number][] = [];
  for (let from = 0, to = 0; from < before.length && to < after.length; ) {
    if (isSameData(before[from], after[to])) {
      common.push([from, to]);
      from++;
      to++;
    } else if (lengthAt(from + 1, to) >= lengthAt(from, to + 1)) from++;
    else to++;
  }
  return common;
}

/**
 * Says, in order, what became of each item of a list. As many equal items as possible are paired. Between
 * those, items are paired by position and so count as changed, and the rest are removed or inserted.
 */
export function alignLists(before: unknown[], after: unknown[]): Pairing[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && isSameData(before[head], after[head])) head++;
  let tail = 0;
  while (head + tail < shorter && isSameData(before.at(-1 - tail), after.at(-1 - tail))) tail++;

  const pairings: Pairing[] = [];
  let from = 0;
  let to = 0;
  const pairUpTo = (fromEnd: number, toEnd: number): void => {
    for (; from < fromEnd && to < toEnd; from++, to++) pairings.push({ from, to });
    for (; from < fromEnd; from++) pairings.push({ from });
    for (; to < toEnd; to++) pairings.push({ to });
  };
  pairUpTo(head, head);
  const middleOf = (list: unknown[]): unknown[] => list.slice(head, list.length - tail);
  for (const [commonFrom, commonTo] of commonItems(middleOf(before), middleOf(after))) {
    pairUpTo(head + commonFrom, head + commonTo);
    pairUpTo(from + 1, to + 1);
  }
  pairUpTo(before.length - tail, after.length - tail);
  pairUpTo(before.length, after.length);
  return pairings;
}

/**
 * For each index of `before`, the index of the item that should stand there, so that the items which both
 * lists hold come in the order of `after`. The others keep their places. Undefined if none has moved.
 */
export function orderAfterMoves(before: unknown[], after: unknown[]): number[] | undefined {
  /** Maps the index in `after` of each item that stayed in place to its index in `before`. */
  const origins = new Map<number, number>();
  const displaced = new Map<string, number[]>();
  for (const { from, to } of alignLists(before, after).toReversed()) {
    if (from === undefined) continue;
    if (to !== undefined && isSameData(before[from], after[to])) {
      origins.set(to, from);
      continue;
    }
    const key = JSON.stringify(before[from]);
    const alike = displaced.get(key) ?? [];
    alike.push(from);
    displaced.set(key, alike);
  }
  const kept = after.flatMap((item, to) => {
    const origin = origins.get(to);
    if (origin !== undefined) return origin;
    const movedFrom = displaced.get(JSON.stringify(item))?.pop();
    return movedFrom ?? [];
  });
  const order = [...before.keys()];
  for (const [rank, place] of kept.toSorted((a, b) => a - b).entries()) order[place] = kept[rank] ?? place;
  return order.some((from, place) => from !== place) ? order : undefined;
}
