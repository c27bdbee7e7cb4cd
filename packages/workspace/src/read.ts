import { isUtf8 } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { errorMessage, SaddleryError } from "@saddlery/contracts";

const DEFAULT_MAX_BYTES = 4 * 1024 * 1024;

/** The `code` of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The encodings that text files are read in. */
export type TextEncoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** Whether bytes that are not valid UTF-8 are UTF-8 with a few stray bytes, and not Windows-1252. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const others = new TextDecoder().decode(bytes).replace(/[\0-\x7f]+/g, "");
  const sound = others.replaceAll("\uFFFD", "");
  // Windows-1252 text forms some UTF-8 characters by chance, but next to never an accent, a dash or an emoji.
  return sound.length * 2 > others.length || /[\xa0-\xff\u2000-\u2bff\ud83c-\ud83e]/.test(sound);
}

/** UTF-16 by its mark or by the zero bytes of its first characters; else UTF-8; else Windows-1252. */
export function detectEncoding(bytes: Uint8Array): TextEncoding {
  const [a, b, c, d] = bytes;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0)) return "utf-16be";
  return (a === 0xef && b === 0xbb) || isUtf8(bytes) || isMostlyUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** Turns a text file's bytes into text, without its byte-order mark. Line ends are kept. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes);
  // Unless it streams, Node 20 decodes Windows-1252 as Latin-1 and loses the curly quotes.
  return new TextDecoder(encoding).decode(bytes, { stream: encoding === "windows-1252" });
}

/**
 * Reads a regular file, or gives undefined if there is none. Synchronous, since for small local files
 * that is several times faster. Throws `file-too-large` (default limit: 4 MiB) or `file-unreadable`.
 */
export function readBytes(path: string, options: { maxBytes?: number } = {}): Uint8Array | undefined {
  const { maxBytes = DEFAULT_MAX_BYTES } = options;
  let descriptor: number | undefined;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size <= maxBytes) return readFileSync(descriptor);
  } catch (cause) {
    if (systemCode(cause) === "ENOENT" || systemCode(cause) === "ENOTDIR") return undefined;
    throw new SaddleryError("file-unreadable", `Cannot read ${path}: ${errorMessage(cause)}.`, { cause });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  throw new SaddleryError(
    "file-too-large",
    `${path} is over the limit of ${maxBytes} bytes. Shorten it, or raise the limit.`,
  );
}

/** `readBytes`, decoded. */
export function readText(path: string, options: { maxBytes?: number } = {}): string | undefined {
  const bytes = readBytes(path, options);
  return bytes && decodeText(bytes);
}
