// Reads files straight from git's objects. Without a checkout, no attribute, filter or autocrlf changes a byte.
import { SaddleryError } from "@saddlery/contracts";
import type { InstallerOptions } from "../types.js";
import { startGit } from "./git-process.js";

export interface BlobReader {
  /** Reads one blob. Calls must not overlap. */
  read(id: string, size: number): Promise<Buffer>;
  close(): Promise<void>;
}

export function blobReader(folder: string, options: InstallerOptions): BlobReader {
  const child = startGit(folder, ["cat-file", "--batch"], options);
  const closed = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  const output: AsyncIterator<Buffer> = child.stdout[Symbol.asyncIterator]();
  child.stderr.resume();
  return {
    async read(id, size) {
      const header = `${id} blob ${size}\n`;
      const chunks: Buffer[] = [];
      child.stdin.write(`${id}\n`);
      for (let left = header.length + size + 1; left > 0; ) {
        options.signal?.throwIfAborted();
        const { done, value } = await output.next();
        if (done || (chunks.length === 0 && value.toString("latin1", 0, 48) === `${id} missing`))
          throw new SaddleryError("fetch-failed", `git could not read the object ${id}. Try again.`);
        chunks.push(value);
        left -= value.length;
      }
      return Buffer.concat(chunks).subarray(header.length, header.length + size);
    },
    async close() {
      child.stdin.end();
      child.stdout.destroy();
      await closed;
    },
  };
}
