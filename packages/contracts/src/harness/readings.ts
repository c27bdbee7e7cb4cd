// The inputs that a call of a harness's own tool could mean. The policy must allow every one of them.
import { isRecord } from "../text.js";
import type { Verdict } from "../tools/tool.js";

const STRICTNESS: Record<Verdict["decision"], number> = { allow: 0, ask: 1, deny: 2 };

export const stricter = (a: Verdict, b: Verdict): Verdict =>
  STRICTNESS[b.decision] > STRICTNESS[a.decision] ? b : a;

/** One input for each place that a path in `fields` may stand for. */
export function withResolvedPaths(
  input: unknown,
  fields: string[],
  resolve: (path: string) => string | string[],
): unknown[] {
  if (!isRecord(input)) return [input];
  const places = new Map<unknown, string[]>();
  for (const value of fields.flatMap((field) => input[field]))
    if (typeof value === "string") places.set(value, [resolve(value)].flat());
  const count = [...places.values()].reduce((most, { length }) => Math.max(most, length), 1);
  return Array.from({ length: count }, (_, index) => {
    const resolved = (value: unknown): unknown =>
      places.get(value)?.[index] ?? places.get(value)?.[0] ?? value;
    const copy = { ...input };
    for (const field of fields.filter((name) => name in input)) {
      const value = input[field];
      copy[field] = Array.isArray(value) ? value.map(resolved) : resolved(value);
    }
    return copy;
  });
}

/** Prefixes a command with a `cd` to its working directory. Returns undefined if there is no command or directory. */
export function fromItsFolder(input: unknown, shellFolder: string | undefined): unknown {
  if (!isRecord(input) || typeof input.command !== "string") return undefined;
  const folder = input.cwd ?? input.workdir ?? shellFolder;
  if (typeof folder !== "string") return undefined;
  return { ...input, command: `cd '${folder.replaceAll("'", "'\\''")}' && ${input.command}` };
}
