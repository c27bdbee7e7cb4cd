// Unpacks tar.gz and zip in memory. Nothing is written here, so no entry can reach the disk by its own name.
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { systemCode } from "@saddlery/workspace";
import { fileCounter, type Limits, tooLarge } from "../limits.js";
import { isPlainPath, tidyPath } from "../names.js";
import { entryOf, type TreeEntry } from "./tree.js";

/** Room for the headers and the padding of one file in a tar. */
const TAR_OVERHEAD = 4096;

function pathOf(name: string): string {
  const path = tidyPath(name);
  if (!path || name.startsWith("/") || !isPlainPath(path))
    throw new Error(`it has the unsafe path ${JSON.stringify(name)}`);
  return path;
}

async function untar(archive: Buffer, what: string, limits: Limits): Promise<TreeEntry[]> {
  const { unpackTar } = await import("modern-tar");
  const maxOutputLength = limits.maxBytes + limits.maxFiles * TAR_OVERHEAD;
  const tar = await promisify(gunzip)(archive, { maxOutputLength });
  const count = fileCounter(what, limits);
  const filter = ({ type, size }: { type?: string; size: number }): boolean => {
    if (type === "directory") return false;
    count(size);
    return true;
  };
  return (await unpackTar(tar, { strict: true, filter })).map(({ header, data }) => {
    const path = pathOf(header.name);
    if (header.type === "symlink") return entryOf(path, Buffer.from(header.linkname ?? ""), 0, "link");
    return entryOf(path, Buffer.from(data ?? []), header.mode, header.type === "file" ? "file" : "other");
  });
}

async function unzip(archive: Buffer, what: string, limits: Limits): Promise<TreeEntry[]> {
  const { default: yauzl } = await import("yauzl");
  // With this option yauzl fails an entry that exceeds its declared size, so the declared sizes are safe to count.
  const zip = await yauzl.fromBufferPromise(archive, { validateEntrySizes: true });
  const count = fileCounter(what, limits);
  const entries: TreeEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName.endsWith("/")) continue;
    count(entry.uncompressedSize);
    const mode = entry.externalFileAttributes >>> 16;
    const bytes = await buffer(await zip.openReadStreamPromise(entry));
    entries.push(
      entryOf(pathOf(entry.fileName), bytes, mode, (mode & 0o170000) === 0o120000 ? "link" : "file"),
    );
  }
  return entries;
}

export async function unpack(archive: Buffer, what: string, limits: Limits): Promise<TreeEntry[]> {
  try {
    return await (archive.toString("latin1", 0, 2) === "PK" ? unzip : untar)(archive, what, limits);
  } catch (cause) {
    if (cause instanceof SaddleryError) throw cause;
    if (systemCode(cause) === "ERR_BUFFER_TOO_LARGE")
      throw tooLarge(what, `${limits.maxBytes} bytes (maxBytes)`);
    const message = `${what} is no usable tar.gz or zip: ${errorMessage(cause)}. Tell its publisher.`;
    throw new SaddleryError("archive-invalid", message, { cause });
  }
}
