// Writes text back in the encoding that its file had.
import { isUtf8 } from "node:buffer";
import { SaddleryError } from "@saddlery/contracts";
import { decodeText, encodingOf } from "@saddlery/contracts/decoding";

const UNREADABLE = "\uFFFD";

/** Returns the original bytes of each U+FFFD that decoding them as UTF-8 produces. */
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
