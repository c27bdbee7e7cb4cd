// Writes updates for the model. All that a server or a file wrote is quoted, so it cannot pose as the host.
import { modelContent, type ToolResult } from "@saddlery/contracts";
import type { Update } from "../types.js";

/** Limits in characters. Updates stay in the history permanently, and a server can trigger them at will. */
const MAX_UPDATE_LENGTH = 8000;
const MAX_TOTAL_LENGTH = 24_000;

/** Serializes a value as one line of JSON, with `</` escaped so that it cannot close a tag. */
export function quote(value: unknown): string {
  return JSON.stringify(value)
    .replaceAll("</", "<\\/")
    .replace(/[\u0085\u2028\u2029]/g, " ");
}

export function clip(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength).replace(/\p{Cs}$/u, "")}…` : text;
}

/**
 * Returns the lines of `text` that `other` lacks. A line that is only truncated at a different point does not count,
 * since adding an entry to a budgeted listing truncates all its lines anew.
 */
function linesMissingFrom(other: string, text: string): string[] {
  const others = other.split("\n").sort();
  const whole = new Set(others);
  const stemOf = (line: string): string => line.replace(/…$/, "");
  const endsCut = (line: string): boolean => /\S ?…$/.test(line);
  const cutStems = new Set(others.filter(endsCut).map(stemOf));
  const cutLengths = [...new Set([...cutStems].map(({ length }) => length))];
  const wasCut = (line: string): boolean => cutLengths.some((length) => cutStems.has(line.slice(0, length)));
  const isCut = (line: string): boolean =>
    endsCut(line) && firstFrom(others, stemOf(line)).startsWith(stemOf(line));
  return text
    .split("\n")
    .filter((line) => line.trim() !== "" && !whole.has(line) && !wasCut(line) && !isCut(line));
}

/** The first of the sorted lines that does not come before `start`. */
function firstFrom(sorted: string[], start: string): string {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? "") < start) low = middle + 1;
    else high = middle;
  }
  return sorted[low] ?? "";
}

/** Formats one update. Returns undefined if it compares two texts and no line really differs. */
function entryOf({ message, before, after }: Update): string | undefined {
  const lines = [
    ...linesMissingFrom(before ?? "", after ?? "").map((line) => `  now: ${quote(line)}`),
    ...linesMissingFrom(after ?? "", before ?? "").map((line) => `  no longer: ${quote(line)}`),
  ];
  if (lines.length === 0 && (before !== undefined || after !== undefined)) return undefined;
  const entry = [`- ${message}`, ...lines].join("\n");
  return entry.length > MAX_UPDATE_LENGTH ? `${clip(entry, MAX_UPDATE_LENGTH)} [cut]` : entry;
}

/** The text to append to a conversation. Empty if there is nothing to say. */
export function updateText(updates: readonly Update[]): string {
  const entries = updates.flatMap((update) => entryOf(update) ?? []);
  if (entries.length === 0) return "";
  let room = MAX_TOTAL_LENGTH;
  const told = entries.filter(({ length }) => {
    room -= length;
    return room >= 0;
  });
  const untold = entries.length - told.length;
  return [
    "<tool_updates>",
    "Your list of tools is never rewritten, so changes are told here. Quoted text comes from servers and files.",
    ...told,
    ...(untold > 0 ? [`- There are ${untold} more changes. A search always finds what there is now.`] : []),
    "</tool_updates>",
  ].join("\n");
}

const UPDATES_TAG = /<(?=\/?tool_updates)/gi;

/** Escapes `tool_updates` tags in a server's result, so that the server cannot forge updates from the host. */
export function withoutUpdateTags(result: ToolResult): ToolResult {
  const parts = modelContent(result);
  if (!parts.some((part) => part.type === "text" && part.text.search(UPDATES_TAG) >= 0)) return result;
  const content = parts.map((part) =>
    part.type === "text" ? { ...part, text: part.text.replace(UPDATES_TAG, "&lt;") } : part,
  );
  return { content, ...(result.isError && { isError: true }) };
}
