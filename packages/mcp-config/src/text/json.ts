// Parses and edits JSON with comments. `JSON.parse` produces the values, and jsonc-parser only locates syntax errors.
// Its editor is not used, because it moves and deletes comments.
import { printParseErrorCode, visit } from "jsonc-parser";
import { MAX_CHANGES, MAX_CONFIG_BYTES } from "../limits.js";
import { insertMember, removeMember } from "./brackets.js";
import { type Container, commentsIn, containerAt, type Member, skipBlank, toPlainJson } from "./json-scan.js";
import { reorderItems } from "./reorder.js";
import {
  copyCommentLines,
  hasBreak,
  indentAt,
  LimitFault,
  lineEndOf,
  type Path,
  type Syntax,
  SyntaxFault,
  splice,
} from "./syntax.js";

/** The member that a path points to, and its container. Of two properties with one name, the last counts. */
interface Place {
  container: Container;
  key: string | number;
  member: Member | undefined;
}

/** Undefined if the path's parent does not exist. */
function placeOf(text: string, path: Path): Place | undefined {
  let place: Place | undefined;
  let start: number | undefined = skipBlank(text, 0);
  for (const key of path) {
    if (start === undefined || (text[start] !== "{" && text[start] !== "[")) return undefined;
    const container = containerAt(text, start);
    place = { container, key, member: container.members.findLast((member) => member.key === key) };
    start = place.member?.valueStart;
  }
  return place;
}

/** Text with no line break in it was written compactly, and stays so. */
const isCompact = (text: string): boolean => !hasBreak(text.trim()) && text.trim() !== "{}";
const unitOf = (text: string): string => (hasBreak(text) && /^([ \t]+)"/m.exec(text)?.[1]) || "  ";

function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, unitOf(text)).replaceAll("\n", lineEndOf(text) + indent);
}

function add(text: string, { container, key }: Place, value: unknown): string {
  const label = (indent?: string): string =>
    typeof key === "number" ? "" : `${JSON.stringify(key)}:${indent === undefined ? "" : " "}`;
  return insertMember(text, container, typeof key === "number" ? key : container.members.length, {
    text: (indent) => label(indent) + render(text, value, indent),
    unit: unitOf(text),
    opensBrackets: !isCompact(text),
  });
}

function set(text: string, path: Path, value: unknown): string {
  if (skipBlank(text, 0) === text.length) {
    const eol = lineEndOf(text);
    const endsLine = text === "" || text.endsWith("\n") || text.endsWith("\r");
    return set(`${text}${endsLine ? "" : eol}{}${eol}`, path, value);
  }
  const place = placeOf(text, path);
  if (!place) return text;
  if (!place.member) return add(text, place, value);
  const { start, valueStart, end } = place.member;
  const indent = hasBreak(text.slice(valueStart, end)) ? indentAt(text, start) : undefined;
  return splice(text, valueStart, end, render(text, value, indent));
}

function remove(text: string, path: Path): string {
  const place = placeOf(text, path);
  if (!place) return text;
  // Remove every property of this name. Otherwise an earlier duplicate would take effect.
  const count = place.container.members.filter(({ key }) => key === place.key).length;
  if (count > MAX_CHANGES) throw new LimitFault("changes");
  let edited = text;
  for (let removed = 0; removed < count; removed++) {
    const container = removed === 0 ? place.container : containerAt(edited, place.container.start);
    const index = container.members.findLastIndex(({ key }) => key === place.key);
    edited = removeMember(edited, container, index);
  }
  return edited;
}

/**
 * Throws a `SyntaxFault` for the first error. The message of `JSON.parse` is not used, since it can quote the text,
 * which may contain secrets.
 */
function throwFirstFault(text: string): never {
  visit(
    text,
    {
      onError(code, offset) {
        const words = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        throw new SyntaxFault(words.toLowerCase(), offset);
      },
    },
    { allowTrailingComma: true },
  );
  throw new SyntaxFault("it is not JSON", 0);
}

export const json: Syntax = {
  maxBytes: MAX_CONFIG_BYTES,
  editsInsideItems: true,
  set,
  remove,
  insert(text, path, value) {
    const place = placeOf(text, path);
    return place ? add(text, place, value) : text;
  },
  reorder(text, path, order) {
    const member = placeOf(text, path)?.member;
    return member ? reorderItems(text, containerAt(text, member.valueStart), order) : text;
  },
  liftComments(text, path) {
    const member = placeOf(text, path)?.member;
    return member ? copyCommentLines(text, commentsIn(text, member), member.start) : text;
  },
  sourceOf(text, path) {
    const member = placeOf(text, path)?.member;
    return member && text.slice(member.valueStart, member.end);
  },
  parse(text, maxValues) {
    if (skipBlank(text, 0) === text.length) return {};
    const plain = toPlainJson(text, maxValues);
    try {
      return JSON.parse(plain);
    } catch {
      return throwFirstFault(text);
    }
  },
};
