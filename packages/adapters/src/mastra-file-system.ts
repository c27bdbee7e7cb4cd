import { posix, sep } from "node:path";
import { type FileSystem, SaddleryError } from "@saddlery/contracts";
import { isMissing } from "./missing.js";

/** What is used of Mastra's `WorkspaceFilesystem` or `SkillSource`. */
export interface MastraFiles {
  exists(path: string): Promise<boolean>;
  stat(path: string): Promise<{ type: "file" | "directory"; size: number }>;
  readdir(path: string): Promise<{ name: string; type: "file" | "directory"; isSymlink?: boolean }[]>;
  readFile(path: string): Promise<string | Uint8Array>;
  realpath?(path: string): Promise<string>;
  resolveAbsolutePath?(path: string): string | undefined;
  readonly basePath?: string;
}

/** Converts a path to POSIX form. On Windows, Mastra's local paths have a drive letter and backslashes. */
const portable = (path: string): string =>
  sep === "/" ? path : path.replace(/^[A-Za-z]:/, "").replaceAll(sep, "/");

/**
 * Whether a request failed because the path does not exist, or is outside the file system's root. A permission
 * error on a file that exists is a real failure.
 */
async function leadsNowhere(files: MastraFiles, path: string, error: unknown): Promise<boolean> {
  if (isMissing(error)) return true;
  if (!(error instanceof Error)) return false;
  // A contained file system throws this for any path outside its root. Such a path has no absolute path on disk.
  if (error.name === "PermissionError")
    return files.resolveAbsolutePath !== undefined && files.resolveAbsolutePath(path) === undefined;
  // Versioned skill sources throw errors without a code.
  return !("code" in error) && !(await files.exists(path));
}

async function read(files: MastraFiles, path: string): Promise<Uint8Array> {
  const content = await files.readFile(path);
  if (typeof content !== "string") return content;
  const bytes = new TextEncoder().encode(content);
  // A decoder substitutes U+FFFD for invalid UTF-8. Compare sizes to tell that from a file that really contains it.
  if (content.includes("\uFFFD") && (await files.stat(path)).size !== bytes.length)
    throw new SaddleryError(
      "file-not-text",
      `Mastra decoded ${path} as UTF-8, which it is not. Save it as UTF-8, or read it through a LocalFilesystem`,
    );
  return bytes;
}

/**
 * Adapts a Mastra workspace's `filesystem`, or a Mastra `SkillSource`, to a `FileSystem`. Paths are the absolute paths
 * that Mastra accepts: real disk paths for `LocalFilesystem`, and paths from `/` for mounts and versioned sources.
 *
 * Paths outside a contained `basePath` appear to be missing, and a link that leads there counts as broken.
 * `LocalSkillSource` and `contained: false` have no such boundary, and expose the whole disk.
 *
 * Links are detected only through `isSymlink`, and followed only through `realpath`, which `CompositeFilesystem` lacks.
 * `LocalSkillSource` decodes text as UTF-8, so a file whose size changes in decoding is refused. Pipes and devices look
 * like files. Each file is fetched whole, a request cannot be cancelled, and changes are not announced.
 */
export function mastraFileSystem(files: MastraFiles): FileSystem {
  async function ifPresent<T>(path: string, request: () => Promise<T>): Promise<T | undefined> {
    try {
      return await request();
    } catch (error) {
      if (await leadsNowhere(files, path, error)) return undefined;
      throw error;
    }
  }

  const fs: FileSystem = {
    name: "mastra",
    async stat(path) {
      const stat = await ifPresent(path, () => files.stat(path));
      return stat && { type: stat.type, size: stat.size };
    },
    async list(path) {
      const entries = await files.readdir(path);
      return entries.map(({ name, type, isSymlink }) => ({ name, type: isSymlink ? "link" : type }));
    },
    read: (path) => read(files, path),
  };
  const realpath = files.realpath?.bind(files);
  if (!realpath) return fs;
  return {
    ...fs,
    async realPath(path) {
      // Check that the path exists first: a source without links returns any path unchanged, even a missing one.
      if (!(await fs.stat(path))) return undefined;
      const real = await ifPresent(path, () => realpath(path));
      // Mastra may return a path relative to `basePath`.
      return real === undefined ? undefined : posix.resolve(portable(files.basePath ?? "/"), portable(real));
    },
  };
}
