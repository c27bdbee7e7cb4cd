import { compareText } from "@saddlery/contracts";

/** Insertions, deletions, changes and swaps between two words. Any distance over `limit` is `limit + 1`. */
export function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const change = (previous[column - 1] ?? 0) + (a[row - 1] === b[column - 1] ? 0 : 1);
      const isSwap = row > 1 && column > 1 && a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      const swap = isSwap ? (older[column - 2] ?? 0) + 1 : change;
      current.push(Math.min(change, swap, (previous[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1));
    }
    if (Math.min(...current) > limit) return limit + 1;
    [older, previous] = [previous, current];
  }
  return Math.min(previous[b.length] ?? 0, limit + 1);
}

/** Normalizes a name for comparison, by removing case and the separators between its words. */
export function nameKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_.:/-]+/g, "");
}

/** The names that someone who typed `name` may have meant, nearest first. */
export function nearestNames(name: string, names: readonly string[], limit = 3): string[] {
  const typed = nameKey(name).slice(0, 256);
  const tolerance = Math.min(3, Math.ceil(typed.length / 4));
  return names
    .map((candidate) => {
      const key = nameKey(candidate);
      const overlaps =
        Math.min(key.length, typed.length) >= 3 && (key.includes(typed) || typed.includes(key));
      return {
        candidate,
        distance: Math.min(editDistance(typed, key, tolerance), overlaps ? tolerance : tolerance + 1),
      };
    })
    .filter(({ distance }) => distance <= tolerance)
    .sort((a, b) => a.distance - b.distance || compareText(a.candidate, b.candidate))
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}
