import { lstatSync, type Stats, statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { errorMessage, SaddleryError, type Workspace } from "@saddlery/contracts";
import { expandPath, isInside, readText, realPath } from "@saddlery/workspace";
import { mentionsIn } from "./imports.js";
import type { Instruction, LoadedInstructions, ManifestEntry } from "./types.js";

/** In the project, but the user's and not its authors'. */
const PRIVATE = /(^|[\\/])(\.git([\\/]|$)|\.env(?!\.example)(\.|$)|secrets\.json$)/;

/** Where a file was found. */
export interface Origin extends Pick<Instruction, "layer" | "governs"> {
  /** The folder that it may not reach out of. The user's own files have none. */
  boundary?: string;
}

export interface ReaderOptions {
  workspace: Workspace;
  importDepth: number;
  maxFileBytes?: number;
  labelOf(path: string): string;
  allowOutside?(path: string): boolean | Promise<boolean>;
}

/** Collects files for one conversation, each once. */
export interface Reader {
  /** A file's text with `\n` line ends, or undefined if it is refused. */
  open(path: string, origin: Origin): Promise<string | undefined>;
  /** Adds a file that was opened, and then what it imports. */
  add(path: string, text: string, origin: Origin): Promise<void>;
  skip(path: string, origin: Origin, status: ManifestEntry["status"], reason: string): void;
  /** Whether this is the first time that a path is offered. */
  isNew(path: string): boolean;
  /** What has been collected since the last time. */
  take(): Required<Omit<LoadedInstructions, "forPath">>;
}

function statOf(path: string, stat: typeof statSync = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** True for a broken link too, which is worth reporting. */
export const isPresent = (path: string): boolean => statOf(path, lstatSync)?.isDirectory() === false;

export function createReader({
  workspace,
  importDepth,
  maxFileBytes,
  labelOf,
  allowOutside,
}: ReaderOptions): Reader {
  const offered = new Set<string>();
  const firstPaths = new Map<string, string>();
  let batch: ReturnType<Reader["take"]> = { instructions: [], skipped: [], diagnostics: [] };

  const skip: Reader["skip"] = (path, { layer }, status, reason) =>
    void batch.skipped.push({ path, layer, status, reason, bytes: 0, tokens: 0 });

  const open: Reader["open"] = async (path, origin) => {
    try {
      const real = realPath(path);
      const { boundary } = origin;
      const isOutside =
        boundary !== undefined && (!isInside(boundary, real) || PRIVATE.test(relative(boundary, real)));
      if (isOutside && !(await allowOutside?.(real))) {
        throw new SaddleryError(
          "path-outside",
          `${real} is outside the project, or private to its user. The host must allow it (allowOutside).`,
        );
      }
      const text = readText(real, { maxBytes: maxFileBytes });
      if (text === undefined)
        throw new SaddleryError("link-broken", "This link leads nowhere. Mend or remove it.");
      if (text.includes("\0")) throw new SaddleryError("file-not-text", "This is binary data, not text.");
      return text.replace(/\r{0,2}\n|\r/g, "\n");
    } catch (error) {
      const message = errorMessage(error);
      batch.diagnostics.push({
        code: error instanceof SaddleryError ? error.code : "file-unreadable",
        severity: "warning",
        path,
        message,
      });
      skip(path, origin, "refused", message);
      return undefined;
    }
  };

  async function add(path: string, text: string, origin: Origin, depth = 0): Promise<void> {
    const stats = statSync(path, { bigint: true });
    const identity = stats.ino === 0n ? realPath(path) : `${stats.dev}:${stats.ino}`;
    const first = firstPaths.get(identity);
    if (first !== undefined) {
      skip(path, origin, "duplicate", `it is the same file as ${first}`);
      return;
    }
    firstPaths.set(identity, path);
    batch.instructions.push({
      layer: origin.layer,
      governs: origin.governs,
      path,
      label: labelOf(path),
      text,
    });

    for (const { candidates, line, isPath } of importDepth > 0 ? mentionsIn(text) : []) {
      const target = candidates
        .map((candidate) => expandPath(candidate, workspace, dirname(realPath(path))))
        .find((file) => statOf(file)?.isFile());
      const warn = (code: string, message: string): void =>
        void batch.diagnostics.push({ code, severity: "warning", path, line, message });
      if (!target) {
        if (isPath && !statOf(expandPath(candidates.at(-1) ?? "", workspace, dirname(realPath(path)))))
          warn("import-missing", `There is no file for @${candidates.at(-1)}.`);
      } else if (depth >= importDepth) {
        warn(
          "import-too-deep",
          `@${candidates.at(-1)} is past the limit of ${importDepth} nested imports (maxImportDepth).`,
        );
        skip(target, origin, "refused", `it is past ${importDepth} nested imports`);
      } else {
        const imported = await open(target, origin);
        if (imported !== undefined) await add(target, imported, origin, depth + 1);
      }
    }
  }

  return {
    open,
    add,
    skip,
    isNew: (path) => !offered.has(path) && Boolean(offered.add(path)),
    take() {
      const taken = batch;
      batch = { instructions: [], skipped: [], diagnostics: [] };
      return taken;
    },
  };
}
