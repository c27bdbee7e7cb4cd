/** Describes the file or directory at a path, after following symlinks. */
export interface FileStat {
  type: "file" | "directory";
  /** In bytes. For a directory it means nothing. */
  size: number;
}

/** A name in a directory. */
export interface FileEntry {
  name: string;
  /** A symlink must be reported as `link`, so that path checks know to resolve it. */
  type: "file" | "directory" | "link";
}

/** Options passed to each file system request. */
export interface FileRequest {
  /** Aborts when the answer is no longer wanted. */
  signal?: AbortSignal;
}

/**
 * Read-only access to files that are not on the local disk, as in a sandbox. Paths are absolute, and written
 * with `/`. Any method but `stat` may reject for a path that does not exist.
 */
export interface FileSystem {
  name: string;
  /** Undefined if there is nothing at that path. */
  stat(path: string, options?: FileRequest): Promise<FileStat | undefined>;
  /** Lists a directory's entries, in any order. */
  list(path: string, options?: FileRequest): Promise<FileEntry[]>;
  /** Reads a file. With `maxBytes`, it may stop after that many bytes, but never earlier. */
  read(path: string, options?: FileRequest & { maxBytes?: number }): Promise<Uint8Array>;
  /** The path with every link resolved, or undefined if it leads nowhere. Without this, no link is followed. */
  realPath?(path: string, options?: FileRequest): Promise<string | undefined>;
  /** Calls `onChange` for changes at or below a path, which need not exist yet. Returns an unsubscribe function. */
  watch?(path: string, onChange: () => void): () => void;
  /** How many requests may be under way at once. Default: 64. */
  maxConcurrency?: number;
  /** How long one request may take. Default: 10,000. */
  timeoutMs?: number;
}
