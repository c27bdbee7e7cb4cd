import type { FileSystem } from "@saddlery/contracts";
import { isMissing, missing } from "./missing.js";
import { shellLookups } from "./shell-lookups.js";

interface PathOptions {
  path: string;
  abortSignal?: AbortSignal;
}

/** What is used of the AI SDK's `SandboxSession`. Early sessions have neither `stat` nor `listDirectory`. */
export interface AiSdkSandbox {
  readBinaryFile(options: PathOptions): PromiseLike<Uint8Array | null>;
  run(options: {
    command: string;
    abortSignal?: AbortSignal;
  }): PromiseLike<{ stdout: string; stderr: string }>;
  stat?(options: PathOptions): PromiseLike<{ type: "file" | "directory" | "other"; size: number } | null>;
  listDirectory?(
    options: PathOptions,
  ): PromiseLike<{ name: string; type: "file" | "directory" | "symlink" | "other" }[] | null>;
}

/**
 * The files of an AI SDK sandbox session, under the paths that they have in the sandbox.
 *
 * A session cannot say where a link leads, so this runs `realpath` in the sandbox. A session without `stat` or
 * `listDirectory` is asked through its shell for those too. The commands only read, and need a POSIX shell with
 * `realpath` and `wc`. To a shell, a path inside a folder that it may not enter looks missing.
 *
 * Devices, sockets and pipes are left out. Each file is fetched whole, and changes are not announced.
 */
export function aiSdkFileSystem(session: AiSdkSandbox): FileSystem {
  const shell = shellLookups(async (command, abortSignal) => {
    const { stdout, stderr } = await session.run({ command, abortSignal });
    return stdout + stderr;
  });
  return {
    name: "ai-sdk",
    async stat(path, { signal } = {}) {
      if (!session.stat) return shell.stat(path, { signal });
      try {
        const stat = await session.stat({ path, abortSignal: signal });
        return stat && stat.type !== "other" ? { type: stat.type, size: stat.size } : undefined;
      } catch (error) {
        if (isMissing(error)) return undefined;
        throw error;
      }
    },
    async list(path, { signal } = {}) {
      if (!session.listDirectory) return shell.list(path, { signal });
      const entries = await session.listDirectory({ path, abortSignal: signal });
      if (!entries) throw missing(path);
      return entries.flatMap(({ name, type }) =>
        type === "other" ? [] : [{ name, type: type === "symlink" ? "link" : type }],
      );
    },
    async read(path, { signal } = {}) {
      const bytes = await session.readBinaryFile({ path, abortSignal: signal });
      if (!bytes) throw missing(path);
      return bytes;
    },
    realPath: shell.realPath,
  };
}
