// Finds places in JSON with comments without building a tree, which for a large file costs gigabytes.
import { MAX_DEPTH } from "../limits.js";
import type { Brackets } from "./brackets.js";
import { LimitFault, type Span } from "./syntax.js";

const QUOTE = 0x22;
const COMMA = 0x2c;
const SLASH = 0x2f;
const BACKSLASH = 0x5c;

const isSpace = (code: number): boolean => code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09;
const isOpening = (code: number): boolean => code === 0x7b || code === 0x5b;
const isClosing = (code: number): boolean => code === 0x7d || code === 0x5d;

/** A property, from its key to the end of its value, or an item of a list. */
export interface Member extends Span {
  key: string | number;
  valueStart: number;
}

export interface Container extends Brackets {
  members: Member[];
}

/** The offset just past the string that opens at `start`, or the text's length if it is not closed. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** Undefined if no whole comment starts at the slash. */
function endOfComment(text: string, slash: number): number | undefined {
  if (text[slash + 1] === "*") {
    const end = text.indexOf("*/", slash + 2);
    return end < 0 ? undefined : end + 2;
  }
  if (text[slash + 1] !== "/") return undefined;
  let end = slash + 2;
  while (end < text.length && text[end] !== "\n" && text[end] !== "\r") end++;
  return end;
}

/** The first offset from `start` on that is in neither white space nor a comment. */
export function skipBlank(text: string, start: number): number {
  let at = start;
  for (;;) {
    while (isSpace(text.charCodeAt(at))) at++;
    const end = text.charCodeAt(at) === SLASH ? endOfComment(text, at) : undefined;
    if (end === undefined) return at;
    at = end;
  }
}

/**
 * The text without its comments and trailing commas, for `JSON.parse`. Any fault in it is left for that to
 * find. Throws `LimitFault` before anything is built from a text that is too deep or has too many values.
 */
export function toPlainJson(text: string, maxValues: number): string {
  const kept: string[] = [];
  let keptUpTo = 0;
  let depth = 0;
  let values = 0;
  let followsValue = false;
  const drop = (start: number, end: number): void => {
    kept.push(text.slice(keptUpTo, start));
    keptUpTo = end;
  };
  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at);
    let end = at + 1;
    if (code === QUOTE) {
      end = endOfString(text, at);
      followsValue = true;
    } else if (code === SLASH) {
      end = skipBlank(text, at);
      if (end === at) break;
      drop(at, end);
      values++;
    } else if (code === COMMA) {
      if (followsValue && isClosing(text.charCodeAt(skipBlank(text, end)))) drop(at, end);
      followsValue = false;
      values++;
    } else if (isOpening(code)) {
      followsValue = false;
      depth++;
      values++;
      if (depth > MAX_DEPTH) throw new LimitFault("depth");
    } else if (!isSpace(code)) {
      followsValue = true;
      if (isClosing(code)) depth--;
    }
    if (values > maxValues) throw new LimitFault("values");
    at = end;
  }
  kept.push(text.slice(keptUpTo));
  return kept.join(" ");
}

function endOfValue(text: string, start: number): number {
  if (text.charCodeAt(start) === QUOTE) return endOfString(text, start);
  let at = start + 1;
  if (!isOpening(text.charCodeAt(start))) {
    while (/[\w.+-]/.test(text.charAt(at))) at++;
    return at;
  }
  for (let depth = 1; depth > 0 && at < text.length; ) {
    const code = text.charCodeAt(at);
    if (isOpening(code)) depth++;
    else if (isClosing(code)) depth--;
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === SLASH) at = endOfComment(text, at) ?? text.length;
    else at++;
  }
  return at;
}

/** The comments in a stretch of a text that is known to parse. */
export function commentsIn(text: string, { start, end }: Span): Span[] {
  const comments: Span[] = [];
  for (let at = start; at < end; ) {
    const code = text.charCodeAt(at);
    const commentEnd = code === SLASH ? endOfComment(text, at) : undefined;
    if (commentEnd !== undefined) comments.push({ start: at, end: commentEnd });
    at = commentEnd ?? (code === QUOTE ? endOfString(text, at) : at + 1);
  }
  return comments;
}

/** The object or list that opens at `start`, in a text that is known to parse. */
export function containerAt(text: string, start: number): Container {
  const members: Member[] = [];
  let at = skipBlank(text, start + 1);
  while (at < text.length && !isClosing(text.charCodeAt(at))) {
    let key: string | number = members.length;
    let valueStart = at;
    if (text[start] === "{") {
      const keyEnd = endOfString(text, at);
      key = JSON.parse(text.slice(at, keyEnd)) as string;
      valueStart = skipBlank(text, skipBlank(text, keyEnd) + ":".length);
    }
    const end = endOfValue(text, valueStart);
    members.push({ key, start: at, valueStart, end });
    at = skipBlank(text, end);
    if (text.charCodeAt(at) === COMMA) at = skipBlank(text, at + 1);
  }
  return { start, end: at + 1, members };
}
