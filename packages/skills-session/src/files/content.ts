// What a file's bytes are, judged by the bytes alone.
import { SaddleryError } from "@saddlery/contracts";
import { decodeText } from "@saddlery/contracts/decoding";

const SAMPLE_LENGTH = 8192;
/** A few bytes in another encoding do not make a text binary. */
const MAX_DAMAGED_SHARE = 0.1;
const BASE64_CHUNK_BYTES = 8192;

/** Throws unless `readFile` returned bytes. A custom source may well return a string, or nothing for a missing file. */
export function requireBytes(value: unknown, path: string): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw new SaddleryError(
    "file-unreadable",
    `The skill's source gave no bytes for "${path}". Its readFile() must resolve with a Uint8Array, or reject.`,
  );
}

export function hexOf(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function base64Of(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += BASE64_CHUNK_BYTES)
    binary += String.fromCharCode(...bytes.subarray(start, start + BASE64_CHUNK_BYTES));
  return btoa(binary);
}

/** Decodes a file as text. Returns undefined for a binary file. */
export function textOf(bytes: Uint8Array): string | undefined {
  const text = decodeText(bytes);
  const sample = text.slice(0, SAMPLE_LENGTH);
  const damaged = sample.split("\uFFFD").length - 1;
  const isDamaged = damaged > Math.max(1, sample.length * MAX_DAMAGED_SHARE);
  return isDamaged || sample.includes("\0") || sample.startsWith("%PDF-") ? undefined : text;
}
