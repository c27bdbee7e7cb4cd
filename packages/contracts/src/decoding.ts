import { isUtf8 } from "node:buffer";

const UNREADABLE = "\uFFFD";

/** The encodings that text files are read in. */
export type TextEncoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** Whether bytes that are not valid UTF-8 are UTF-8 with a few stray bytes, and not Windows-1252. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const others = new TextDecoder().decode(bytes).replace(/[\0-\x7f]+/g, "");
  const sound = others.replaceAll(UNREADABLE, "");
  // Windows-1252 text forms some UTF-8 characters by chance, but next to never an accent, a dash or an emoji.
  return sound.length * 2 > others.length || /[\xa0-\xff\u2000-\u2bff\ud83c-\ud83e]/.test(sound);
}

/**
 * Detects the encoding: UTF-16 by its byte-order mark or the zero bytes of its first characters, else UTF-8, else
 * Windows-1252.
 */
export function encodingOf(bytes: Uint8Array): TextEncoding {
  const [a, b, c, d] = bytes;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0)) return "utf-16be";
  return (a === 0xef && b === 0xbb) || isUtf8(bytes) || isMostlyUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** Turns a text file's bytes into text, without its byte-order mark. Line ends are kept. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  // Unless it streams, Node 20 decodes Windows-1252 as Latin-1 and loses the curly quotes.
  return new TextDecoder(encoding).decode(bytes, { stream: encoding === "windows-1252" });
}
