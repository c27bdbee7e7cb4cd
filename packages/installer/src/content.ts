// The files of one skill or plugin, held in memory, and their hash.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compareBytes } from "./names.js";

export interface ContentFile {
  /** Relative, with `/`. */
  path: string;
  bytes: Buffer;
  executable: boolean;
}

export type Content = ContentFile[];

const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");

export const digestOf = (data: string | Uint8Array): string => `sha256:${sha256(data)}`;

/**
 * Hashes a set of files: the digest of what `sha256sum --zero` would print for them. The encoding is unambiguous, since
 * no path contains a NUL.
 */
export function hashOf(content: Content): string {
  const sorted = [...content].sort((a, b) => compareBytes(a.path, b.path));
  return digestOf(sorted.map(({ path, bytes }) => `${sha256(bytes)}  ${path}\0`).join(""));
}

export function executablesOf(content: Content): string[] {
  return content.flatMap(({ path, executable }) => (executable ? path : [])).sort(compareBytes);
}

export const sizeOf = (content: Content): number => content.reduce((sum, { bytes }) => sum + bytes.length, 0);

/**
 * Writes the files into a new folder. If two paths name the same file on this disk, it throws instead of overwriting.
 */
export function writeContent(folder: string, content: Content): void {
  mkdirSync(folder);
  for (const { path, bytes, executable } of content) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes, { flag: "wx", mode: executable ? 0o777 : 0o666 });
  }
}
