import { isRecord } from "@saddlery/contracts";
import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { isContainer, isEmpty } from "../data.js";
import type { ConfigData } from "../format.js";
import { MAX_CHANGES, MAX_TOML_BYTES } from "../limits.js";
import { type Brackets, insertMember, removeMember } from "./brackets.js";
import { reorderItems } from "./reorder.js";
import {
  copyCommentLines,
  indentAt,
  LimitFault,
  lineEndOf,
  type Path,
  type Span,
  type Syntax,
  SyntaxFault,
  splice,
} from "./syntax.js";
import { dataOf, keyPath } from "./toml-value.js";

/** A key and its value, with the full path to it. */
interface Pair {
  node: AST.TOMLKeyValue;
  path: Path;
  /** The path of the table that it stands in. */
  base: Path;
}

const startsWith = (path: Path, prefix: Path): boolean => prefix.every((step, index) => path[index] === step);
const quoted = (text: string): string => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
const keyText = (path: Path): string =>
  path
    .map(String)
    .map((key) => (/^[\w-]+$/.test(key) ? key : quoted(key)))
    .join(".");
const pairText = (path: Path, value: unknown): string => `${keyText(path)} = ${valueText(value)}`;

function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (!isRecord(value)) return typeof value === "string" ? quoted(value) : String(value);
  const pairs = Object.entries(value).map(([key, item]) => pairText([key], item));
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

function pairsIn(nodes: AST.TOMLKeyValue[], base: Path): Pair[] {
  return nodes.flatMap((node) => {
    const path = [...base, ...keyPath(node.key)];
    return [
      { node, path, base },
      ...(node.value.type === "TOMLInlineTable" ? pairsIn(node.value.body, path) : []),
    ];
  });
}

interface Outline {
  tables: AST.TOMLTable[];
  pairs: Pair[];
  comments: Span[];
}

const spanOf = ({ range: [start, end] }: { range: AST.Range }): Span => ({ start, end });

function outline(text: string): Outline {
  const program = parseTOML(text);
  const { body } = program.body[0];
  const tables = body.filter((node) => node.type === "TOMLTable");
  const loose = body.filter((node) => node.type === "TOMLKeyValue");
  return {
    tables,
    comments: program.comments.map(spanOf),
    pairs: [...pairsIn(loose, []), ...tables.flatMap((table) => pairsIn(table.body, table.resolvedKey))],
  };
}

function nodeAt(text: string, path: Path): AST.TOMLContentNode | undefined {
  return outline(text).pairs.find((pair) => pair.path.length === path.length && startsWith(pair.path, path))
    ?.node.value;
}

function arrayAt(text: string, path: Path): Brackets | undefined {
  const node = nodeAt(text, path);
  return node?.type === "TOMLArray" ? { ...spanOf(node), members: node.elements.map(spanOf) } : undefined;
}

/** The array that `path` names an item of, if it does. */
function arrayAround(text: string, path: Path): Brackets | undefined {
  return typeof path.at(-1) === "number" ? arrayAt(text, path.slice(0, -1)) : undefined;
}

/** The tables and pairs that write the value at `path`, without those that stand inside another of them. */
function nodesOf({ tables, pairs }: Outline, path: Path): (AST.TOMLTable | AST.TOMLKeyValue)[] {
  return [
    ...tables.filter(({ resolvedKey }) => startsWith(resolvedKey, path)),
    ...pairs
      .filter((pair) => startsWith(pair.path, path) && !startsWith(pair.base, path))
      .map(({ node }) => node),
  ];
}

function liftComments(text: string, path: Path): string {
  const parts = outline(text);
  const spans = nodesOf(parts, path).map(spanOf);
  if (spans.length > MAX_CHANGES) throw new LimitFault("changes");
  let edited = text;
  // From the last to the first, so that the offsets of the others hold.
  for (const { start, end } of spans.sort((a, b) => b.start - a.start)) {
    const inside = parts.comments.filter((comment) => comment.start > start && comment.end <= end);
    // Put the comments above the whole line, since an inline table cannot contain one.
    const firstWord = text.lastIndexOf("\n", start) + 1 + indentAt(text, start).length;
    edited = copyCommentLines(edited, inside, firstWord);
  }
  return edited;
}

const endOfLine = (text: string, offset: number): number => offset + text.slice(offset).search(/\r?\n|$/);

/** Takes out whole lines, with up to `breaks` line ends before them. */
function removeLines(text: string, [start, end]: AST.Range, breaks: number): string {
  const head = text.slice(0, start - indentAt(text, start).length);
  const rest = text.slice(endOfLine(text, end));
  if (head === "") return rest.replace(/^\r?\n/, "");
  let kept = head;
  for (let count = 0; count < breaks && kept.endsWith("\n"); count++)
    kept = kept.slice(0, kept.endsWith("\r\n") ? -2 : -1);
  return kept + rest;
}

function removeInline(text: string, { body }: AST.TOMLInlineTable, node: AST.TOMLKeyValue): string {
  const [previous, next] = [body[body.indexOf(node) - 1], body[body.indexOf(node) + 1]];
  const [start, end] = node.range;
  const comma = /^[ \t]*,[ \t]*/.exec(text.slice(end))?.[0].length ?? 0;
  return previous && !next && !text.slice(previous.range[1], start).includes("#")
    ? splice(text, previous.range[1], end)
    : splice(text, start, end + comma);
}

function remove(text: string, path: Path): string {
  const array = arrayAround(text, path);
  if (array) return removeMember(text, array, Number(path.at(-1)));
  const nodes = nodesOf(outline(text), path);
  if (nodes.length > MAX_CHANGES) throw new LimitFault("changes");
  const [first] = nodes;
  // Remove one pair at a time and parse again. With dotted keys an inline table may have several pairs to remove, and
  // each removal moves its neighbours' commas.
  if (first?.type === "TOMLKeyValue" && first.parent.type === "TOMLInlineTable") {
    const edited = removeInline(text, first.parent, first);
    return nodes.length > 1 ? remove(edited, path) : edited;
  }
  // From the last to the first, so that the offsets of those still to go hold.
  return nodes
    .sort((a, b) => b.range[0] - a.range[0])
    .reduce((edited, node) => removeLines(edited, node.range, node.type === "TOMLTable" ? 2 : 1), text);
}

/** Appends a table at the end of the text, preserving whether the text ends with a newline. */
function appendTable(text: string, path: Path, values: ConfigData): string {
  const eol = lineEndOf(text);
  const table = [
    `[${keyText(path)}]`,
    ...Object.entries(values).map(([key, value]) => pairText([key], value)),
  ].join(eol);
  const at = text.replace(/\r?\n$/, "").length;
  return text === "" ? table + eol : splice(text, at, at, eol + eol + table);
}

function addPair(text: string, path: Path, value: unknown): string {
  const { tables, pairs } = outline(text);
  const parent = path.slice(0, -1);
  const inline = pairs.findLast(
    (pair) => pair.node.value.type === "TOMLInlineTable" && startsWith(parent, pair.path),
  );
  if (inline?.node.value.type === "TOMLInlineTable") {
    const last = inline.node.value.body.at(-1);
    const at = last?.range[1] ?? inline.node.value.range[0] + 1;
    return splice(text, at, at, (last ? ", " : "") + pairText(path.slice(inline.path.length), value));
  }
  // The server map and its entries are tables. What is in an entry goes on one line.
  if (isRecord(value) && path.length === 1)
    return Object.entries(value).reduce((edited, [key, item]) => addPair(edited, [...path, key], item), text);
  if (isRecord(value) && path.length === 2) return appendTable(text, path, value);
  const sibling = pairs.findLast((pair) => startsWith(pair.path, parent) && startsWith(parent, pair.base));
  const anchor =
    sibling?.node ??
    tables.find(({ resolvedKey }) => resolvedKey.length === parent.length && startsWith(resolvedKey, parent));
  if (!anchor)
    return parent.length > 0
      ? appendTable(text, parent, { [String(path.at(-1))]: value })
      : pairText(path, value) + lineEndOf(text) + text;
  const at = endOfLine(text, anchor.range[1]);
  return splice(
    text,
    at,
    at,
    lineEndOf(text) +
      indentAt(text, anchor.range[0]) +
      pairText(path.slice((sibling?.base ?? parent).length), value),
  );
}

/**
 * Drops empty tables before data is compared. A table that only its children implied disappears with the last of them.
 */
function withoutEmptyTables(data: ConfigData): ConfigData {
  const entries = Object.entries(data).map(([key, value]) => [
    key,
    isContainer(value) && isRecord(value) ? withoutEmptyTables(value) : value,
  ]);
  return Object.fromEntries(entries.filter(([, value]) => Array.isArray(value) || !isEmpty(value)));
}

export const toml: Syntax = {
  maxBytes: MAX_TOML_BYTES,
  editsInsideItems: false,
  settled: withoutEmptyTables,
  remove,
  liftComments,
  parse(text, maxValues) {
    // Estimate the number of values by the characters that precede one. Those in strings and comments are counted too,
    // which is close enough.
    if (text.split(/[,=[]/, maxValues + 2).length > maxValues + 1) throw new LimitFault("values");
    try {
      return dataOf(parseTOML(text));
    } catch (error) {
      if (error instanceof ParseError) throw new SyntaxFault(error.message.toLowerCase(), error.index);
      // A `RangeError` is a stack overflow: the parser recurses into arrays, and passes each character of a value as an
      // argument.
      throw error instanceof RangeError ? new LimitFault("stack") : error;
    }
  },
  set(text, path, value) {
    const item = arrayAround(text, path)?.members[Number(path.at(-1))];
    if (item) return splice(text, item.start, item.end, valueText(value));
    const old = nodeAt(text, path);
    return old ? splice(text, ...old.range, valueText(value)) : addPair(remove(text, path), path, value);
  },
  insert(text, path, value) {
    const array = arrayAround(text, path);
    const member = { text: () => valueText(value), unit: "  ", opensBrackets: false };
    return array ? insertMember(text, array, Number(path.at(-1)), member) : text;
  },
  reorder(text, path, order) {
    const array = arrayAt(text, path);
    return array ? reorderItems(text, array, order) : text;
  },
  sourceOf(text, path) {
    const node = nodeAt(text, path);
    return node && text.slice(...node.range);
  },
};
