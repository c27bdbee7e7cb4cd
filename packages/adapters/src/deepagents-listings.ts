// Makes `stat` and `list` from a deepagents backend's `ls`, which is all that it has for both.
import { posix } from "node:path";
import { type FileStat, type FileSystem, SaddleryError } from "@saddlery/contracts";
import { missing } from "./missing.js";

interface Listing {
  error?: string;
  files?: { path: string; is_dir?: boolean; size?: number }[];
}

export interface ListingBackend {
  ls(path: string): Listing | Promise<Listing>;
}

export type Lookups = Pick<FileSystem, "stat" | "list">;

/** `stat` downloads a file to measure it only up to this size. A larger file is over every loader's limit anyway. */
const MAX_MEASURED_SIZE = 4 * 1024 * 1024;

function entriesOf(folder: string, { files = [] }: Listing): Map<string, FileStat> {
  const prefix = posix.join(folder, "/");
  const entries = new Map<string, FileStat>();
  for (const { path, is_dir, size = 0 } of files) {
    // A composite backend lists a route such as /a/b/ directly in the root.
    const [name, ...below] = path.startsWith(prefix)
      ? path.slice(prefix.length).split("/")
      : [lastName(path)];
    if (name) entries.set(name, { type: is_dir || below.length > 0 ? "directory" : "file", size });
  }
  return entries;
}

/** On Windows, a local backend gives paths with a drive and backslashes. */
const lastName = (path: string): string => posix.basename(path.replaceAll("\\", "/"));

export function listingLookups(backend: ListingBackend, read: FileSystem["read"]): Lookups {
  /**
   * The entries of a folder, or none if it is missing. Some backends report a missing folder as an error, so an
   * error counts only if the parent lists the folder.
   */
  async function entriesIn(folder: string): Promise<Map<string, FileStat>> {
    const listing = await backend.ls(folder);
    if (listing.error && (await listedInParent(folder))?.type === "directory")
      throw new SaddleryError("folder-unreadable", `The backend could not list ${folder}: ${listing.error}`);
    return entriesOf(folder, listing);
  }

  async function listedInParent(path: string): Promise<FileStat | undefined> {
    if (path === "/") return { type: "directory", size: 0 };
    return (await entriesIn(posix.dirname(path))).get(posix.basename(path));
  }

  return {
    async stat(path) {
      const stat = await listedInParent(path);
      // A composite backend may not list a route in its parent folder, so a path that has entries counts as a
      // folder.
      if (!stat) return (await entriesIn(path)).size > 0 ? { type: "directory", size: 0 } : undefined;
      if (stat.type === "directory" || stat.size > MAX_MEASURED_SIZE) return stat;
      // Measure the file by reading it: the listed size is optional, and state and store backends count characters.
      const bytes = await read(path).catch(() => undefined);
      return { type: "file", size: bytes?.length ?? stat.size };
    },
    async list(path) {
      const entries = await entriesIn(path);
      if (entries.size === 0 && (await listedInParent(path))?.type !== "directory") throw missing(path);
      return [...entries].map(([name, { type }]) => ({ name, type }));
    },
  };
}
