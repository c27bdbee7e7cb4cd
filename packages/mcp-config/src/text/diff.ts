const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

/** A unified diff of one hunk. It has no lines of context, since those could hold other programs' secrets. */
export function unifiedDiff(path: string, before: string, after: string): string {
  const [old, next] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const [removed = [], added = []] = [old, next].map((lines) => lines.slice(head, lines.length - tail));
  const range = ({ length }: string[]): string => `${head + (length > 0 ? 1 : 0)},${length}`;
  return [
    `--- ${path}`,
    `+++ ${path}`,
    `@@ -${range(removed)} +${range(added)} @@`,
    ...removed.map((line) => `-${line}`),
    ...added.map((line) => `+${line}`),
    "",
  ].join("\n");
}
