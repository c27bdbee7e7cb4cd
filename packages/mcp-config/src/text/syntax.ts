import type { ConfigData } from "../format.js";

export type Path = (string | number)[];

/** A stretch of text. `end` is just past it. */
export interface Span {
  start: number;
  end: number;
}

/** Reads and edits one kind of text. An edit changes no byte but the ones that it must. */
export interface Syntax {
  /** The limit on the size of a text, unless a higher one is given. */
  maxBytes: number;
  /** Text without a value is an empty object. Throws `SyntaxFault` or `LimitFault`. */
  parse(text: string, maxValues: number): unknown;
  /** Sets one value. The path's parent exists. */
  set(text: string, path: Path, value: unknown): string;
  /** Puts an item into a list, where the path says. */
  insert(text: string, path: Path, value: unknown): string;
  /** Removes one value, however often its key is written. */
  remove(text: string, path: Path): string;
  /** Puts the items of a list in an order, given as their present indexes. Each takes its comments along. */
  reorder(text: string, path: Path, order: number[]): string;
  /** Copies the whole-line comments inside a value to just before it, so that they survive the value's removal. */
  liftComments(text: string, path: Path): string;
  /** The text of a value. Undefined if it is not written in one piece, as a TOML table is not. */
  sourceOf(text: string, path: Path): string | undefined;
  /** Normalizes data to what parsing would return, for a syntax that cannot represent all of it. */
  settled?(data: ConfigData): ConfigData;
  /** Whether a path can lead on into an item of a list. If not, a changed item is set whole. */
  editsInsideItems: boolean;
}

export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** A text, or an edit of it, is past one of the limits. */
export class LimitFault extends Error {
  readonly limit: "depth" | "stack" | "values" | "changes";

  constructor(limit: LimitFault["limit"]) {
    super(`past the limit on ${limit}`);
    this.limit = limit;
  }
}

export const lineEndOf = (text: string): string => /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";

export const hasBreak = (text: string): boolean => text.includes("\n") || text.includes("\r");

export const splice = (text: string, start: number, end: number, inserted = ""): string =>
  text.slice(0, start) + inserted + text.slice(end);

/** The indentation of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  const afterNewline = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
  const line = afterNewline.slice(afterNewline.lastIndexOf("\r") + 1);
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** Whether only indentation stands before `offset` on its line. */
export function startsLine(text: string, offset: number): boolean {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || hasBreak(text.charAt(start - 1));
}

/** Copies those of `comments` that start a line to `offset`, each on a line of its own. */
export function copyCommentLines(text: string, comments: Span[], offset: number): string {
  const lines = comments.filter(({ start }) => startsLine(text, start));
  if (lines.length === 0) return text;
  const newLine = lineEndOf(text) + indentAt(text, offset);
  const copies = lines.map(({ start, end }) => text.slice(start, end) + newLine).join("");
  return splice(text, offset, offset, startsLine(text, offset) ? copies : newLine + copies);
}
