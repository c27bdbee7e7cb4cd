import { dirname, relative } from "node:path";
import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { expandPath, type Files, isInside, isTransient } from "@saddlery/workspace";
import { mentionsIn } from "./imports.js";
import type { Instruction, LoadedInstructions, ManifestEntry } from "./types.js";

/** In the project, but the user's and not its authors'. */
const PRIVATE = /(^|[\\/])(\.git([\\/]|$)|\.env(?!\.example)(\.|$)|secrets\.json$)/;

/** Where a file was found. */
export interface Origin extends Pick<Instruction, "layer" | "governs"> {
  /** The folder that it may not reach out of. The user's own files have none. */
  boundary?: string;
}

/** What a conversation has been given so far. */
export interface Progress {
  offered: Set<string>;
  /** For each file's identity, the path under which it was given. */
  firstPaths: Map<string, string>;
  importsLookedUp: number;
}

export interface ReaderOptions {
  files: Files;
  /** It is not changed. */
  progress?: Progress;
  importDepth: number;
  maxFileBytes?: number;
  maxImports?: number;
  labelOf(path: string): string;
  allowOutside?(path: string): boolean | Promise<boolean>;
}

/** Collects files for one step of a conversation, each once. */
export interface Reader {
  files: Files;
  progress: Progress;
  /** A file's text with `\n` line ends, or undefined if it is refused. */
  open(path: string, origin: Origin): Promise<string | undefined>;
  /** Whether `open` refused a path because the file system gave no answer. */
  isUnanswered(path: string): boolean;
  /** Adds a file that was opened, and then what it imports. */
  add(path: string, text: string, origin: Origin): Promise<void>;
  skip(path: string, origin: Origin, status: ManifestEntry["status"], reason: string): void;
  report(diagnostic: Diagnostic): void;
  /** Gives undefined, and reports, if the file system fails. */
  attempt<T>(path: string, look: () => T): T | undefined;
  /** Whether this is the first time that a path is offered. */
  isNew(path: string): boolean;
  collected: Required<Omit<LoadedInstructions, "forPath">>;
}

const warningOf = (path: string, error: unknown): Diagnostic => ({
  code: error instanceof SaddleryError ? error.code : "file-unreadable",
  severity: "warning",
  path,
  message: errorMessage(error),
});

export function createReader({
  files,
  progress: before,
  importDepth,
  maxFileBytes,
  maxImports = 10_000,
  labelOf,
  allowOutside,
}: ReaderOptions): Reader {
  const progress: Progress = {
    offered: new Set(before?.offered),
    firstPaths: new Map(before?.firstPaths),
    importsLookedUp: before?.importsLookedUp ?? 0,
  };
  const { offered, firstPaths } = progress;
  const batch: Reader["collected"] = { instructions: [], skipped: [], diagnostics: [] };
  const failures = new Set<string>();
  const unanswered = new Set<string>();

  const skip: Reader["skip"] = (path, { layer }, status, reason) => {
    batch.skipped.push({ path, layer, status, reason, bytes: 0, tokens: 0 });
  };

  const attempt: Reader["attempt"] = (path, look) => {
    try {
      return look();
    } catch (error) {
      // One folder that gives no answer fails the look-up of each name in it.
      if (!failures.has(errorMessage(error))) batch.diagnostics.push(warningOf(path, error));
      failures.add(errorMessage(error));
      return undefined;
    }
  };
  const identityOf = (path: string): string => attempt(path, () => files.identityOf(path)) ?? path;
  const typeAt = (path: string): string | undefined => attempt(path, () => files.stat(path))?.type;

  const open: Reader["open"] = async (path, origin) => {
    try {
      const real = files.realPath(path);
      const { boundary } = origin;
      const isOutside =
        boundary !== undefined && (!isInside(boundary, real) || PRIVATE.test(relative(boundary, real)));
      // The host may ask its user, so it is asked only about true answers.
      if (isOutside && files.isProvisional(real)) return undefined;
      if (isOutside && !(await allowOutside?.(real))) {
        throw new SaddleryError(
          "path-outside",
          `${real} is outside the project, or private to its user. The host must allow it (allowOutside).`,
        );
      }
      const text = files.readText(real, { maxBytes: maxFileBytes });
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
      const warning = warningOf(path, error);
      if (isTransient(warning, files.workspace)) unanswered.add(path);
      batch.diagnostics.push(warning);
      skip(path, origin, "refused", errorMessage(error));
      return undefined;
    }
  };

  function isDuplicate(path: string, origin: Origin): boolean {
    const first = firstPaths.get(identityOf(path));
    if (first !== undefined) skip(path, origin, "duplicate", `it is the same file as ${first}`);
    return first !== undefined;
  }

  async function addImports(path: string, text: string, origin: Origin, depth: number): Promise<void> {
    const folder = dirname(files.realPath(path));
    const seen = new Set<string>();
    for (const { candidates, line, isPath } of mentionsIn(text)) {
      const key = candidates.join("\n");
      if (seen.has(key)) continue;
      seen.add(key);
      const warn = (code: string, message: string): void =>
        void batch.diagnostics.push({ code, severity: "warning", path, line, message });
      if (progress.importsLookedUp >= maxImports) {
        warn(
          "import-limit",
          `From here on, no @word is looked up: that is past the limit of ${maxImports} (maxImports).`,
        );
        return;
      }
      progress.importsLookedUp++;
      const paths = candidates.map((candidate) => expandPath(candidate, files.workspace, folder));
      const target = paths.find((file) => typeAt(file) === "file");
      const name = candidates.at(-1);
      if (!target) {
        if (isPath && !typeAt(paths.at(-1) ?? "")) warn("import-missing", `There is no file for @${name}.`);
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
    firstPaths.set(identityOf(path), path);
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
    files,
    progress,
    collected: batch,
    attempt,
    open,
    isUnanswered: (path) => unanswered.has(path),
    add,
    skip,
    report: (diagnostic) => void batch.diagnostics.push(diagnostic),
    isNew(path) {
      const isNew = !offered.has(path);
      offered.add(path);
      return isNew;
    },
  };
}
