/** What a path leads to, after any links. */
export interface FileStat {
  type: "file" | "directory";
  /** In bytes. For a directory it means nothing. */
  size: number;
}

/** A name in a directory. */
export interface FileEntry {
  name: string;
  /** A link must be given as `link`, so that guards can tell where it leads. */
  type: "file" | "directory" | "link";
}

/** What a file system is told with each request. */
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
  /** In any order. */
  list(path: string, options?: FileRequest): Promise<FileEntry[]>;
  /** It may stop after `maxBytes`, and must not stop before. */
  read(path: string, options?: FileRequest & { maxBytes?: number }): Promise<Uint8Array>;
  /** The path with every link resolved, or undefined if it leads nowhere. Without this, no link is followed. */
  realPath?(path: string, options?: FileRequest): Promise<string | undefined>;
  /** Tells of changes at or below a path, which need not exist yet. Returns a function that stops it. */
  watch?(path: string, onChange: () => void): () => void;
  /** How many requests may be under way at once. Default: 64. */
  maxConcurrency?: number;
  /** How long one request may take. Default: 10,000. */
  timeoutMs?: number;
}
