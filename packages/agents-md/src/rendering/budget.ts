import type { Instruction, LoadedInstructions } from "../types.js";

export const DEFAULT_MAX_BYTES: number = 64 * 1024;

/** The longest start of `text` within `maxBytes`. It ends at a paragraph or a line, if that keeps at least half. */
export function cutToBytes(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, Math.floor(maxBytes))));
  if (read === text.length) return text;
  const end = ["\n\n", "\n"].map((gap) => text.lastIndexOf(gap, read)).find((index) => index >= read / 2);
  return text.slice(0, end ?? read).trimEnd();
}

export const byteLength = (text: string): number => new TextEncoder().encode(text).length;

/** Applies a client's own size limit to a project's files. Earlier files get their space first. */
export function withinLimit(
  instructions: Instruction[],
  bytes: number,
  source: string,
): Pick<LoadedInstructions, "instructions" | "maxBytes"> {
  const name = `the limit of ${bytes} (${source})`;
  const limited: Instruction[] = [];
  let left = bytes;
  for (const instruction of instructions) {
    const isCounted = instruction.layer === "repository";
    limited.push(isCounted ? { ...instruction, limit: { bytes: left, name } } : instruction);
    if (isCounted) left = Math.max(0, left - byteLength(instruction.text));
  }
  // Make the total budget large enough for the project's limit, plus half the default budget for the user's own
  // files.
  return { instructions: limited, maxBytes: Math.max(DEFAULT_MAX_BYTES, bytes + DEFAULT_MAX_BYTES / 2) };
}
