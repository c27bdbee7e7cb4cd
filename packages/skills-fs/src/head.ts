import { Buffer } from "node:buffer";
import type { Files } from "@saddlery/workspace";

const FENCE: Buffer = Buffer.from("\n---");
const CARRIAGE_RETURN = 0x0d;

/** Gives a file's header with its fences, `""` if the whole file is needed, or undefined if it does not open. */
export type HeadReader = (path: string) => string | undefined;

/**
 * Creates a fast header reader. It follows no link, and leaves unusual files (another encoding, a long header, an
 * oversized file) to be read in full.
 */
export function createHeadReader(files: Files, maxFileBytes: number): HeadReader {
  return (path) => {
    const bytes = files.readStart(path, maxFileBytes);
    if (!bytes) return undefined;
    const start = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const fence = start.indexOf(FENCE);
    if (fence < 0) return "";
    const lineEnd = fence + FENCE.length;
    const text = start.toString("utf8", 0, lineEnd + (start[lineEnd] === CARRIAGE_RETURN ? 2 : 1));
    return text.startsWith("---") && text.endsWith("\n") && !text.includes("\uFFFD") ? text : "";
  };
}
