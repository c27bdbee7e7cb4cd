// Regular expressions come in dialects. JSON Schema's is JavaScript's with the `u` flag.
import { isPattern } from "./keywords.js";

/** An escape, a character class, or the start of a named group as Python writes it. */
const TOKEN = /\\.|\[(?:\\.|[^\\\]])*\]?|\(\?P<\w+>/gs;
/** Escaping these is harmless in other dialects, and an error in JSON Schema's. */
const NEEDLESS_ESCAPE = /^\\[^A-Za-z0-9^$\\.*+?()[\]{}|/]$/;
const SPELLINGS = new Map([
  ["\\A", "^"],
  ["\\Z", "$"],
  ["\\z", "$"],
]);
/** A longer pattern is not worth the work of translating. */
const MAX_TRANSLATED_LENGTH = 10_000;

const unescaped = (token: string): string => (NEEDLESS_ESCAPE.test(token) ? token.slice(1) : token);

/** Translates a character class. A hyphen beside a shorthand such as `\w` is literal, so it is escaped. */
function translateClass(text: string): string {
  const tokens = text.match(/\\.|./gs) ?? [];
  const isClass = (token = ""): boolean => /^\\[dsw]$/i.test(token);
  return tokens
    .map((token, at) => {
      const isHyphen =
        token === "\\-" || (token === "-" && (isClass(tokens[at - 1]) || isClass(tokens[at + 1])));
      return isHyphen ? "\\-" : unescaped(token);
    })
    .join("");
}

function translateToken(token: string): string {
  if (token.startsWith("[")) return translateClass(token);
  // Each dialect names a group in its own way, and all of them take a plain one.
  if (token.startsWith("(")) return "(";
  return SPELLINGS.get(token) ?? unescaped(token);
}

/** The pattern in JSON Schema's dialect, or undefined if it cannot be said there. */
export function repairPattern(pattern: string): string | undefined {
  if (isPattern(pattern)) return pattern;
  // A POSIX class such as `[[:alpha:]]` would come to mean something else.
  if (pattern.length > MAX_TRANSLATED_LENGTH || /\[:\w+:\]/.test(pattern)) return undefined;
  const translated = pattern.replace(TOKEN, translateToken);
  return isPattern(translated) ? translated : undefined;
}

/**
 * Whether Python's `re`, with which OpenAI checks patterns, takes a valid pattern too. It lacks Unicode
 * properties, JavaScript's named groups and empty classes, and most lookbehinds.
 */
export function isPortablePattern(pattern: string): boolean {
  const escapes = pattern.match(/\\(?:u\{|.)/gs) ?? [];
  if (escapes.some((token) => /^\\([pPkc]|u\{)$/.test(token))) return false;
  return !/\(\?<|\[\^?\]/.test(pattern.replace(/\\./gs, "_"));
}
