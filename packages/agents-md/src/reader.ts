import { lstatSync, type Stats, statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { type Diagnostic, errorMessage, SaddleryError, type Workspace } from "@saddlery/contracts";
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
  maxImports?: number;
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
  report(diagnostic: Diagnostic): void;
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

/** The same for all names of one file, hard links included. Undefined for a path that leads nowhere. */
export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return ino === 0n ? realPath(path) : `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

export function createReader({
  workspace,
  importDepth,
  maxFileBytes,
  maxImports = 10_000,
  labelOf,
  allowOutside,
}: ReaderOptions): Reader {
  const offered = new Set<string>();
  const firstPaths = new Map<string, string>();
  let importsLeft = maxImports;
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
      if (text.includes("\uFFFD")) {
        const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
        const message = "Some bytes here are not text, and were read as \uFFFD. Save the file as UTF-8.";
        batch.diagnostics.push({ code: "text-damaged", severity: "warning", path, line, message });
      }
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

  function isDuplicate(path: string, origin: Origin): boolean {
    const first = firstPaths.get(identityOf(path) ?? path);
    if (first !== undefined) skip(path, origin, "duplicate", `it is the same file as ${first}`);
    return first !== undefined;
  }

  async function addImports(path: string, text: string, origin: Origin, depth: number): Promise<void> {
    const folder = dirname(realPath(path));
    const seen = new Set<string>();
    for (const { candidates, line, isPath } of mentionsIn(text)) {
      const key = candidates.join("\n");
      if (seen.has(key)) continue;
      seen.add(key);
      const warn = (code: string, message: string): void =>
        void batch.diagnostics.push({ code, severity: "warning", path, line, message });
      if (importsLeft <= 0) {
        warn(
          "import-limit",
          `From here on, no @word is looked up: that is past the limit of ${maxImports} (maxImports).`,
        );
        return;
      }
      importsLeft--;
      const paths = candidates.map((candidate) => expandPath(candidate, workspace, folder));
      const target = paths.find((file) => statOf(file)?.isFile());
      const name = candidates.at(-1);
      if (!target) {
        if (isPath && !statOf(paths.at(-1) ?? "")) warn("import-missing", `There is no file for @${name}.`);
      } else if (depth >= importDepth) {
        warn(
          "import-too-deep",
          `@${name} is past the limit of ${importDepth} nested imports (maxImportDepth).`,
        );
        skip(target, origin, "refused", `it is past ${importDepth} nested imports`);
      } else if (!isDuplicate(target, origin)) {
        const imported = await open(target, origin);
        if (imported !== undefined) await add(target, imported, origin, depth + 1);
      }
    }
  }

  async function add(path: string, text: string, origin: Origin, depth = 0): Promise<void> {
    if (isDuplicate(path, origin)) return;
    firstPaths.set(identityOf(path) ?? path, path);
    batch.instructions.push({
      layer: origin.layer,
      governs: origin.governs,
      path,
      label: labelOf(path),
      text,
    });
    if (importDepth > 0) await addImports(path, text, origin, depth);
  }

  return {
    open,
    add,
    skip,
    report: (diagnostic) => void batch.diagnostics.push(diagnostic),
    isNew(path) {
      const isNew = !offered.has(path);
      offered.add(path);
      return isNew;
    },
    take() {
      const taken = batch;
      batch = { instructions: [], skipped: [], diagnostics: [] };
      return taken;
    },
  };
}
