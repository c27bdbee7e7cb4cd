import type { ConfigData } from "../format.js";

export type Path = (string | number)[];

/** Reads and edits one kind of text. */
export interface Syntax {
  /** Text without a value is an empty object. Throws `SyntaxFault`. */
  parse(text: string): unknown;
  /** Sets one value, or with undefined removes it, and changes no other byte. The path's parent exists. */
  set(text: string, path: Path, value: unknown): string;
  /** The data as it reads back, where the syntax cannot keep all of it. */
  settled?(data: ConfigData): ConfigData;
  /** Whether items of a list can be edited one by one. */
  editsLists: boolean;
}

export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

export const lineEndOf = (text: string): string => /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";

export const splice = (text: string, start: number, end: number, inserted = ""): string =>
  text.slice(0, start) + inserted + text.slice(end);

/** The indentation of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset - 1), text.lastIndexOf("\r", offset - 1)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}
