import type { Header, HeaderValue } from "./types.js";

/** Everything printable but unusual spaces, and `"#':\\`, which each kind of scalar treats in its own way. */
const SAFE =
  "[ !$-&(-9;-[\\]-~\\u00a1-\\u167f\\u1681-\\u1fff\\u2010-\\u2027\\u2030-\\u205e\\u2060-\\u2fff\\u3001-\\ud7ff\\ue000-\\ufefe\\uff00-\\ufffd]*";
const runOf = (others: string): string =>
  `${SAFE}(?:(?:${others}|[\\ud800-\\udbff][\\udc00-\\udfff])${SAFE})*`;
const PLAIN = `(?![-?:,[\\]{}#&*!|>'"%@\`\\s]|$)${runOf(`["'\\\\]|:(?=\\S)|(?<! )#`)}`;
/** A list in brackets, whose items are words such as `Read`, `src/*.ts` and `torch>=2`. */
const ITEM = `(?:\\w[\\w./*()<>=+@ -]*|"[\\w./*():,#' -]*" *|'[\\w./*():,#" -]*' *)`;
const LIST = `\\[ *(?:${ITEM}(?:, *${ITEM})*)?\\] *`;
const VALUE = `${PLAIN}|"${runOf("['#:]")}" *|'${runOf(`["#:\\\\]|''`)}' *|${LIST}|[|>]-?(?=\\n )`;
/** One line: its indentation, then a key or a dash, then perhaps a value. */
const LINE = `( *)(?:([A-Za-z][\\w-]*):|-)(?: +(${VALUE}))?(?:\\n+|$)`;
const LINE_PATTERN = new RegExp(LINE, "y");
/** One line of a block of text: its indentation, and its text. */
const BLOCK_LINE = new RegExp(`( +)(?=\\S)(${runOf(`["#':\\\\]`)})(\\n+|$)`, "y");
const ITEM_PATTERN = new RegExp(ITEM, "g");
const MAX_DEPTH = 8;

/** A map or a list that is still being filled. */
interface Level {
  indent: number;
  value: Header | HeaderValue[];
  parent?: Level;
  depth: number;
}

function inlineValue(written: string): HeaderValue {
  const text = written.trimEnd();
  if (text[0] === "[") return (text.match(ITEM_PATTERN) ?? []).map(inlineValue);
  if (text[0] === "'") return text.slice(1, -1).replaceAll("''", "'");
  return text[0] === '"' ? text.slice(1, -1) : text;
}

/**
 * Reads the lines after a `marker` such as `>-`, for as long as they are evenly indented and have no gap. What
 * is left of an uneven block is indented further than its key, and so is refused as the next line.
 */
function readBlock(
  source: string,
  start: number,
  marker: string,
): { text: string; indent: number; end: number } {
  const lines: string[] = [];
  let indent = 0;
  let end = start;
  BLOCK_LINE.lastIndex = start;
  for (let match = BLOCK_LINE.exec(source); match; match = BLOCK_LINE.exec(source)) {
    const [, spaces = "", text = "", lineEnds = ""] = match;
    indent ||= spaces.length;
    if (spaces.length !== indent) break;
    lines.push(text);
    end = BLOCK_LINE.lastIndex;
    if (lineEnds.length > 1) break;
  }
  return {
    text: lines.join(marker[0] === ">" ? " " : "\n") + (marker.endsWith("-") ? "" : "\n"),
    indent,
    end,
  };
}

/**
 * Reads the YAML that most headers are: one-line values and even blocks of text, in maps and lists. It spares loading and running
 * the full parser, and gives undefined for anything that it is not sure to read the same way.
 */
export function parseSimpleYaml(source: string): Header | undefined {
  const header: Header = {};
  let level: Level = { indent: 0, value: header, depth: 0 };
  /** The key on the line before, if it had no value, so that a block may follow. */
  let openKey: string | undefined;
  LINE_PATTERN.lastIndex = 0;
  while (LINE_PATTERN.lastIndex < source.length) {
    const match = LINE_PATTERN.exec(source);
    if (!match) return undefined;
    const indent = match[1]?.length ?? 0;
    const key = match[2];
    const scalar = match[3];
    if (openKey !== undefined && indent > level.indent && level.depth < MAX_DEPTH) {
      const value = key === undefined ? [] : {};
      (level.value as Header)[openKey] = value;
      level = { indent, value, parent: level, depth: level.depth + 1 };
    }
    while (indent < level.indent && level.parent) level = level.parent;
    if (indent !== level.indent) return undefined;
    const { value } = level;
    let item = scalar === undefined ? null : inlineValue(scalar);
    if (scalar?.[0] === ">" || scalar?.[0] === "|") {
      const block = readBlock(source, LINE_PATTERN.lastIndex, scalar);
      if (block.indent <= indent) return undefined;
      item = block.text;
      LINE_PATTERN.lastIndex = block.end;
    }
    if (Array.isArray(value)) {
      if (key !== undefined || scalar === undefined) return undefined;
      value.push(item);
    } else {
      if (key === undefined || value[key] !== undefined) return undefined;
      value[key] = item;
    }
    openKey = scalar === undefined ? key : undefined;
  }
  return header;
}
