import { isRecord, SaddleryError } from "@saddlery/contracts";
import { isEmpty, isSameData, valueAt } from "../data.js";
import type { ConfigData } from "../format.js";
import { BYTES_PER_VALUE, MAX_CHANGES, MAX_DEPTH } from "../limits.js";
import { applyChange, changesBetween } from "./changes.js";
import { LimitFault, type Syntax, SyntaxFault } from "./syntax.js";

export interface RenderOptions {
  /**
   * The paths of maps and lists to remove if they end up with no members and no comments. They are deleted from `next`
   * too.
   */
  disposable?: readonly string[][];
  /** Whether to keep the whole-line comments inside a field that is removed. */
  keepsComments?: boolean;
}

/** A config file's text, and its value. */
export interface Document {
  data: ConfigData;
  /** Returns the text with the smallest changes that make it parse to `next`. */
  render(next: ConfigData, options?: RenderOptions): string;
}

function refusal(fault: unknown, path: string, text: string, maxValues: number): unknown {
  if (fault instanceof SyntaxFault) {
    const lines = text.slice(0, fault.offset).split(/\r\n|\r|\n/);
    const place = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
    const message = `${path} cannot be parsed at line ${place.line}, column ${place.column}: ${fault.message}. It was left alone; mend it first.`;
    return new SaddleryError("config-invalid", message, { cause: place });
  }
  if (!(fault instanceof LimitFault)) return fault;
  switch (fault.limit) {
    case "depth":
      return new SaddleryError(
        "config-too-deep",
        `${path} is nested deeper than the limit of ${MAX_DEPTH} levels. It was left alone; mend it first.`,
      );
    case "stack":
      return new SaddleryError(
        "config-too-deep",
        `${path} is nested deeper than the limit of ${MAX_DEPTH} levels, or has a value too long for the parser (about 100,000 characters). It was left alone; mend it first.`,
      );
    case "values":
      return new SaddleryError(
        "config-too-large",
        `${path} is over the limit of ${maxValues} values. Shorten it.`,
      );
    case "changes":
      return new SaddleryError(
        "config-too-large",
        `This edit of ${path} is over the limit of ${MAX_CHANGES} changes. It was left alone; edit it by hand.`,
      );
  }
}

function withoutBare(syntax: Syntax, text: string, data: ConfigData, paths: readonly string[][]): string {
  let edited = text;
  for (const keys of paths.toSorted((a, b) => b.length - a.length)) {
    if (!isEmpty(valueAt(data, keys))) continue;
    const inside = syntax.sourceOf(edited, keys)?.slice(1, -1);
    if (inside?.trim() !== "") continue;
    edited = syntax.remove(edited, keys);
    delete (valueAt(data, keys.slice(0, -1)) as ConfigData)[keys.at(-1) ?? ""];
  }
  return edited;
}

/** Parses a config file's text for reading and editing. The JSON or TOML parser is imported on first use. */
export async function openDocument(path: string, text: string, maxBytes?: number): Promise<Document> {
  const syntax = path.endsWith(".toml") ? (await import("./toml.js")).toml : (await import("./json.js")).json;
  const sizeLimit = Math.max(maxBytes ?? 0, syntax.maxBytes);
  const maxValues = Math.floor(sizeLimit / BYTES_PER_VALUE);
  const settled = syntax.settled ?? ((value: ConfigData): ConfigData => value);

  function parse(source: string): ConfigData {
    if (source.length > sizeLimit) {
      throw new SaddleryError(
        "file-too-large",
        `${path} is over the limit of ${sizeLimit} bytes. Shorten it.`,
      );
    }
    let value: unknown;
    try {
      value = syntax.parse(source, maxValues);
    } catch (fault) {
      throw refusal(fault, path, source, maxValues);
    }
    if (isRecord(value)) return value;
    throw new SaddleryError(
      "config-invalid",
      `${path} must hold an object. It was left alone; mend it first.`,
    );
  }

  const data = parse(text);
  return {
    data,
    render(next, { disposable = [], keepsComments = false } = {}) {
      let cause: unknown;
      try {
        const changes = changesBetween(syntax, text, data, next, keepsComments);
        if (changes.length === 0) return text;
        const changed = changes.reduce((source, step) => applyChange(syntax, source, step), text);
        const edited = withoutBare(syntax, changed, next, disposable);
        // Parse the result again and compare, so that a faulty edit never reaches the file.
        if (isSameData(settled(parse(edited)), settled(next))) return edited;
      } catch (error) {
        if (error instanceof LimitFault) throw refusal(error, path, text, maxValues);
        if (error instanceof SaddleryError && error.code !== "config-invalid") throw error;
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
