import { isAbsolute } from "node:path";
import { abortable, SaddleryError, type Workspace } from "@saddlery/contracts";
import { fetchedFiles } from "./fetched-files.js";
import type { Files } from "./files.js";
import { localFiles } from "./local-files.js";

/** Each run goes one step further, such as one folder down. Our own loaders need a few dozen at most. */
const MAX_RUNS = 200;

/**
 * Runs `work` over a workspace's files, so that the same synchronous code serves every file system.
 *
 * On the local disk `work` runs once. Over `workspace.fs`, a read that has not been fetched yet returns a placeholder,
 * as if the path were missing. Those reads are then fetched concurrently and `work` runs again, until a run sees no
 * placeholder. That run's result or error is final. So `work` must have no side effects while `files.isProvisional()`,
 * and it costs one round trip for each read that depends on an earlier one.
 */
export async function readFiles<T>(
  workspace: Workspace,
  work: (files: Files) => T | Promise<T>,
  { signal }: { signal?: AbortSignal } = {},
): Promise<T> {
  signal?.throwIfAborted();
  if (!workspace.fs) return work(localFiles(workspace));
  // A relative path would resolve against this process's working directory, which means nothing in an `fs`.
  if (!isAbsolute(workspace.cwd))
    throw new SaddleryError(
      "option-invalid",
      `With an fs, cwd must be an absolute path; got "${workspace.cwd}".`,
    );
  const files = fetchedFiles(workspace, workspace.fs, signal);
  try {
    for (let run = 0; run < MAX_RUNS; run++) {
      try {
        const result = await work(files);
        if (!files.isProvisional()) return result;
      } catch (error) {
        if (!files.isProvisional()) throw error;
      }
      // Hundreds of reads may share one signal, and Node warns of more than ten listeners on it.
      await abortable(files.fetchMissing(), signal && AbortSignal.any([signal]));
      signal?.throwIfAborted();
    }
  } finally {
    files.seal();
  }
  throw new SaddleryError(
    "depth-limit",
    `Reading from "${workspace.fs.name}" is past the limit of ${MAX_RUNS} reads that depend on each other.`,
  );
}
