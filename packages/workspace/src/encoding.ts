import { isUtf8 } from "node:buffer";
import { SaddleryError } from "@saddlery/contracts";

const UNREADABLE = "\uFFFD";

/** The encodings that text files are read in. */
type TextEncoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** Whether bytes that are not valid UTF-8 are UTF-8 with a few stray bytes, and not Windows-1252. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const others = new TextDecoder().decode(bytes).replace(/[\0-\x7f]+/g, "");
  const sound = others.replaceAll(UNREADABLE, "");
  // Windows-1252 text forms some UTF-8 characters by chance, but next to never an accent, a dash or an emoji.
  return sound.length * 2 > others.length || /[\xa0-\xff\u2000-\u2bff\ud83c-\ud83e]/.test(sound);
}

/** UTF-16 by its mark or by the zero bytes of its first characters; else UTF-8; else Windows-1252. */
function encodingOf(bytes: Uint8Array): TextEncoding {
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

/** The bytes behind each U+FFFD that UTF-8 is read with. */
function strayBytesIn(bytes: Uint8Array): Uint8Array[] {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const strays: Uint8Array[] = [];
  let at = 0;
  for (const sound of decoder.decode(bytes).split(UNREADABLE).slice(0, -1)) {
    at += Buffer.byteLength(sound);
    const length = [3, 2].find((count) => decoder.decode(bytes.subarray(at, at + count)) === UNREADABLE) ?? 1;
    strays.push(bytes.subarray(at, at + length));
    at += length;
  }
  return strays;
}

/** Encodes an edit of damaged UTF-8, with each stray byte back in its place. */
function withStrayBytes(original: Uint8Array, text: string, path: string): Uint8Array {
  const strays = strayBytesIn(original);
  const pieces = text.split(UNREADABLE).map((piece) => Buffer.from(piece));
  if (pieces.length > 1 && pieces.length !== strays.length + 1)
    throw new SaddleryError(
      "file-unwritable",
      `${path} has bytes that are not UTF-8, and this edit would lose them. Correct those characters first.`,
    );
  return Buffer.concat(pieces.flatMap((piece, index) => [piece, strays[index] ?? Buffer.of()]).slice(0, -1));
}

/** Encodes text the way `original` was, byte-order mark included. Throws `file-unwritable` where that would lose something. */
export function encodeLike(original: Uint8Array, text: string, path: string): Uint8Array {
  const encoding = encodingOf(original);
  if (encoding !== "windows-1252") {
    const marked = [0xef, 0xfe, 0xff].includes(original[0] ?? 0) ? `\uFEFF${text}` : text;
    if (encoding === "utf-8")
      return isUtf8(original) ? Buffer.from(marked) : withStrayBytes(original, marked, path);
    const bytes = Buffer.from(marked, "utf16le");
    return encoding === "utf-16be" ? bytes.swap16() : bytes;
  }
  const alphabet = decodeText(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Uint8Array.from([...text], (character) => {
    if (alphabet.includes(character)) return alphabet.indexOf(character);
    throw new SaddleryError(
      "file-unwritable",
      `${path} is in Windows-1252, which has no "${character}". Save it as UTF-8 first.`,
    );
  });
}
