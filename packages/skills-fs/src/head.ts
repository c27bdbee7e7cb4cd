import { closeSync, constants, lstatSync, openSync, readSync } from "node:fs";

const HEAD_BYTES = 4096;
const FLAGS: number = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;

/** Gives a file's header with its fences, `""` if the whole file is needed, or undefined if it does not open. */
export type HeadReader = (path: string) => string | undefined;

/**
 * Discovery's hot path: one small read for each skill, into one buffer. It follows no link, and leaves
 * whatever is unusual (an encoding, a long header, an oversized file) to the careful reader.
 */
export function createHeadReader(maxFileBytes: number): HeadReader {
  const buffer = Buffer.allocUnsafe(HEAD_BYTES);
  const fenceBytes = Buffer.from("\n---");
  return (path) => {
    let descriptor: number;
    try {
      // Windows has no O_NOFOLLOW.
      if (!constants.O_NOFOLLOW && lstatSync(path).isSymbolicLink()) return undefined;
      descriptor = openSync(path, FLAGS);
    } catch {
      return undefined;
    }
    try {
      const length = readSync(descriptor, buffer, 0, HEAD_BYTES, 0);
      const fence = buffer.indexOf(fenceBytes);
      if (fence < 0 || fence + 4 > length || length > maxFileBytes) return "";
      const text = buffer.toString("utf8", 0, Math.min(fence + (buffer[fence + 4] === 0x0d ? 6 : 5), length));
      if (!text.startsWith("---") || !text.endsWith("\n") || text.includes("\uFFFD")) return "";
      return length === HEAD_BYTES && readSync(descriptor, buffer, 0, 1, maxFileBytes) > 0 ? "" : text;
    } catch {
      return "";
    } finally {
      closeSync(descriptor);
    }
  };
}
