/** The largest hunk that is shown. Nobody reads a longer one, and in a single-line file it would be the whole file. */
const MAX_HUNK_CHARACTERS = 256 * 1024;
/** Texts are compared in pieces first, which is many times faster than by character. */
const STRIDES = [65_536, 256, 1];

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

/** The greatest length up to `limit` for which `matches` holds of every piece. */
function matchingLength(limit: number, matches: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const stride of STRIDES)
    while (length + stride <= limit && matches(length, length + stride)) length += stride;
  return length;
}

function countLines(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The lines of each text from the first that differs to the last, and the offset at which they start. */
function changedLines(before: string, after: string): { start: number; old: string; next: string } {
  const shorter = Math.min(before.length, after.length);
  const head = matchingLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const fromEnd = (text: string, from: number, to: number): string =>
    text.slice(text.length - to, text.length - from);
  const tail = matchingLength(
    shorter - head,
    (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to),
  );
  const start = head === 0 ? 0 : before.lastIndexOf("\n", head - 1) + 1;
  const linesIn = (text: string): string =>
    text.slice(start, text.indexOf("\n", text.length - tail) + 1 || undefined);
  return { start, old: linesIn(before), next: linesIn(after) };
}

/** A unified diff of one hunk. It has no lines of context, since those could hold other programs' secrets. */
export function unifiedDiff(path: string, before: string, after: string): string {
  const changed = changedLines(before, after);
  const header = `--- ${path}\n+++ ${path}\n`;
  if (changed.old.length + changed.next.length > MAX_HUNK_CHARACTERS)
    return `${header}The changed lines are over the limit of ${MAX_HUNK_CHARACTERS} characters, and are not shown.\n`;
  const [old, next] = [linesOf(changed.old), linesOf(changed.next)];
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const [removed = [], added = []] = [old, next].map((lines) => lines.slice(head, lines.length - tail));
  const skipped = countLines(before, changed.start) + head;
  const range = ({ length }: string[]): string => `${skipped + (length > 0 ? 1 : 0)},${length}`;
  const lines = [...removed.map((line) => `-${line}\n`), ...added.map((line) => `+${line}\n`)];
  return `${header}@@ -${range(removed)} +${range(added)} @@\n${lines.join("")}`;
}
