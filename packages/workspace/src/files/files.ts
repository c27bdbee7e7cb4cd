import { type FileStat, SaddleryError, type Workspace } from "@saddlery/contracts";
import { localFiles } from "./local-files.js";

/** A name in a folder. `other` is the likes of a pipe or a socket. */
export interface FolderEntry {
  name: string;
  type: "file" | "directory" | "link" | "other";
}

/**
 * A workspace's files, on the local disk or in its `fs`, as `readFiles` gives them. Paths are absolute.
 * Any method throws a `SaddleryError` if the file system fails or does not answer in time.
 */
export interface Files {
  /** The workspace to pass to `findProject` and other functions that read synchronously. */
  workspace: Workspace;
  /** Follows links. Undefined if there is neither a regular file nor a folder. */
  stat(path: string): FileStat | undefined;
  /** Does not follow a link at the path's end. */
  typeOf(path: string): FolderEntry["type"] | undefined;
  /** Sorted by name. Undefined if there is nothing at that path. */
  list(path: string): FolderEntry[] | undefined;
  /** The path with every link resolved. It need not exist. */
  realPath(path: string): string;
  /** Returns a key that is the same for every path to one file. */
  identityOf(path: string): string;
  /** Undefined if there is no file. Throws `file-too-large` past `maxBytes`, which is 4 MiB by default. */
  readBytes(path: string, options?: { maxBytes?: number }): Uint8Array | undefined;
  /** `readBytes`, decoded. */
  readText(path: string, options?: { maxBytes?: number }): string | undefined;
  /**
   * Reads the first 4 KiB of a file. The result is valid until the next call. It is undefined for a link or a missing
   * path, and empty for a file that is over `maxBytes` or unreadable; `readBytes` then throws the reason.
   */
  readStart(path: string, maxBytes: number): Uint8Array | undefined;
  /**
   * Whether any read in this run returned a placeholder, in which case `readFiles` will run the work again. Given a
   * result of `realPath`, it tells whether that result was a placeholder.
   */
  isProvisional(realPath?: string): boolean;
}

/** The key under which `Files.workspace` holds a reference back to its `Files`. */
export const FILES: unique symbol = Symbol.for("saddlery.files");

/** Throws `file-system-unsupported` for a workspace with an `fs`. `what` is the subject of the message. */
export function requireLocalDisk({ fs }: Workspace, what: string): void {
  if (fs) {
    throw new SaddleryError(
      "file-system-unsupported",
      `${what} needs the local disk, and this workspace is on the file system "${fs.name}".`,
    );
  }
}

/**
 * Returns a workspace's files for synchronous code: the `Files` that the workspace came from inside `readFiles`, or
 * else the local disk. Throws for any other workspace with an `fs`, and never falls back to the disk.
 */
export function filesOf(workspace: Workspace & { [FILES]?: Files }): Files {
  const attached = workspace[FILES];
  if (attached) return attached;
  requireLocalDisk(workspace, "Writing, or reading outside readFiles,");
  return localFiles(workspace);
}

/** Whether files outside the project are the user's own. In an `fs`, the agent may have written them. */
export const trustsHome = ({ fs, trustHome }: Workspace): boolean => !fs || trustHome === true;
