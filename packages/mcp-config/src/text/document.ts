import { isDeepStrictEqual } from "node:util";
import { isRecord, SaddleryError } from "@saddlery/contracts";
import type { ConfigData } from "../format.js";
import { type Path, type Syntax, SyntaxFault } from "./syntax.js";

/** A config file's text, and its value. */
export interface Document {
  data: ConfigData;
  /** The text, changed as little as will make it hold `next`. */
  render(next: ConfigData): string;
}

type Change = [path: Path, value: unknown];

function listChanges(path: Path, before: unknown[], after: unknown[]): Change[] | undefined {
  if (before.length === after.length)
    return after.flatMap((item, index) => changesBetween([...path, index], before[index], item, true));
  if (isDeepStrictEqual(after.slice(0, before.length), before))
    return after.slice(before.length).map((item, index) => [[...path, before.length + index], item]);
  const gone = before.findIndex((item, index) => !isDeepStrictEqual(item, after[index]));
  return gone >= 0 && isDeepStrictEqual(before.toSpliced(gone, 1), after)
    ? [[[...path, gone], undefined]]
    : undefined;
}

/** Additions come first, so that no table is ever empty on the way, and gone. */
function changesBetween(path: Path, before: unknown, after: unknown, editsLists: boolean): Change[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (isRecord(before) && isRecord(after)) {
    const own = (data: ConfigData, key: string): unknown =>
      Object.hasOwn(data, key) ? data[key] : undefined;
    return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap((key) =>
      changesBetween([...path, key], own(before, key), own(after, key), editsLists),
    );
  }
  return (
    (editsLists && Array.isArray(before) && Array.isArray(after) && listChanges(path, before, after)) || [
      [path, after],
    ]
  );
}

function parse(syntax: Syntax, path: string, text: string): ConfigData {
  let data: unknown;
  try {
    data = syntax.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    const lines = text.slice(0, error.offset).split(/\r\n|\r|\n/);
    const place = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
    const message = `${path} cannot be parsed at line ${place.line}, column ${place.column}: ${error.message}. It was left alone; mend it first.`;
    throw new SaddleryError("config-invalid", message, { cause: place });
  }
  if (!isRecord(data))
    throw new SaddleryError(
      "config-invalid",
      `${path} must hold an object. It was left alone; mend it first.`,
    );
  return structuredClone(data);
}

/** A parser loads with the first file of its kind that exists or is written. */
export async function openDocument(path: string, text: string): Promise<Document> {
  const syntax = path.endsWith(".toml") ? (await import("./toml.js")).toml : (await import("./json.js")).json;
  const data = parse(syntax, path, text);
  const settled = syntax.settled ?? ((value: ConfigData): ConfigData => value);
  return {
    data,
    render(next) {
      const edited = changesBetween([], data, next, syntax.editsLists).reduce(
        (current, change) => syntax.set(current, ...change),
        text,
      );
      let cause: unknown;
      try {
        if (edited === text || isDeepStrictEqual(settled(parse(syntax, path, edited)), settled(next)))
          return edited;
      } catch (error) {
        cause = error;
      }
      throw new SaddleryError(
        "config-uneditable",
        `${path} is laid out in a way that cannot be edited safely. It was left alone; edit it by hand.`,
        { cause },
      );
    },
  };
}
