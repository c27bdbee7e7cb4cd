import { relative } from "node:path";
import type { InstructionImports, InstructionsProfile } from "@saddlery/clients";
import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { type Files, isInside, isTransient } from "@saddlery/workspace";
import type { WaitingRule } from "../rules/rules.js";
import type { LoadedInstructions, ManifestEntry } from "../types.js";
import { followImports } from "./follow-imports.js";
import { type Origin, repeatOf, type SentFile } from "./origin.js";
import { withoutBlockComments, withoutHeader } from "./strip.js";

/** Files that lie in the project, but are private to the user: .git, .env and secrets.json. */
const PRIVATE = /(^|[\\/])(\.git([\\/]|$)|\.env(?!\.example)(\.|$)|secrets\.json$)/;

/** What a conversation has been given so far. */
export interface Progress {
  offered: Set<string>;
  /** For each file's identity, the path under which it was given. */
  firstPaths: Map<string, string>;
  /** For each text, where it came from. */
  texts: Map<string, readonly SentFile[]>;
  importsLookedUp: number;
}

export interface ReaderOptions {
  files: Files;
  /** The progress of the earlier steps. The reader copies it, and does not change it. */
  progress?: Progress;
  /** What the step is about: `cwd`, or the touched file. */
  pathInHand: string;
  imports: InstructionImports;
  strips?: InstructionsProfile["strips"];
  maxFileBytes?: number;
  maxImports?: number;
  labelOf(path: string): string;
  /** Why a person's settings leave a file out, if they do. */
  whyLeftOut(path: string, origin: Origin, reader: Reader): string | undefined;
  allowOutside?(path: string): boolean | Promise<boolean>;
}

/** Collects files for one step of a conversation, each once. */
export interface Reader {
  files: Files;
  options: ReaderOptions;
  progress: Progress;
  /** A file's text with `\n` line ends, or undefined if it is refused. */
  open(path: string, origin: Origin): Promise<string | undefined>;
  /** Whether `open` refused a path because the file system gave no answer. */
  isUnanswered(path: string): boolean;
  /** Adds a file that was opened, and then what it imports. `depth` counts the imports that led to it. */
  add(path: string, text: string, origin: Origin, depth?: number): Promise<void>;
  skip(path: string, origin: Origin, status: ManifestEntry["status"], reason: string): void;
  /** Skips a file that a person's settings leave out, and says whether it did. */
  leavesOut(path: string, origin: Origin): boolean;
  /** Skips a file that has been added under any name, and says whether it did. */
  isDuplicate(path: string, origin: Origin): boolean;
  /** Adds a diagnostic, unless an identical one has been reported in this step. */
  report(diagnostic: Diagnostic): void;
  /** Runs `look`. If it throws, reports the error and returns undefined. */
  attempt<T>(path: string, look: () => T): T | undefined;
  /** Whether this is the first time that a path is offered. */
  isNew(path: string): boolean;
  /** What this step has spent on matching exclusions. */
  effort: { spent: number };
  /** The rules that are held back. */
  waiting: WaitingRule[];
  collected: Required<Pick<LoadedInstructions, "instructions" | "skipped" | "diagnostics">>;
}

const warningOf = (path: string, error: unknown): Diagnostic => ({
  code: error instanceof SaddleryError ? error.code : "file-unreadable",
  severity: "warning",
  path,
  message: errorMessage(error),
});

export function createReader(options: ReaderOptions): Reader {
  const { files, progress: before, maxFileBytes, labelOf, allowOutside } = options;
  const progress: Progress = {
    offered: new Set(before?.offered),
    firstPaths: new Map(before?.firstPaths),
    texts: new Map(before?.texts),
    importsLookedUp: before?.importsLookedUp ?? 0,
  };
  const { offered, firstPaths, texts } = progress;
  const batch: Reader["collected"] = { instructions: [], skipped: [], diagnostics: [] };
  const failures = new Set<string>();
  const reported = new Set<string>();
  const unanswered = new Set<string>();

  const skip: Reader["skip"] = (path, { layer }, status, reason) => {
    batch.skipped.push({ path, layer, status, reason, bytes: 0, tokens: 0 });
  };

  const attempt: Reader["attempt"] = (path, look) => {
    try {
      return look();
    } catch (error) {
      // Report each error once, since an unresponsive folder fails the lookup of every name in it.
      if (!failures.has(errorMessage(error))) batch.diagnostics.push(warningOf(path, error));
      failures.add(errorMessage(error));
      return undefined;
    }
  };
  const identityOf = (path: string): string => attempt(path, () => files.identityOf(path)) ?? path;

  const open: Reader["open"] = async (path, origin) => {
    try {
      const real = files.realPath(path);
      const { boundary } = origin;
      const isOutside =
        boundary !== undefined && (!isInside(boundary, real) || PRIVATE.test(relative(boundary, real)));
      // `allowOutside` may prompt the user, so do not call it for a provisional path (see `readFiles`).
      if (isOutside && files.isProvisional(real)) return undefined;
      if (isOutside && !(await allowOutside?.(real))) {
        throw new SaddleryError(
          "path-outside",
          `${real} is outside ${boundary}, or private to its user. The host must allow it (allowOutside).`,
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

  async function add(path: string, written: string, origin: Origin, depth = 0): Promise<void> {
    if (isDuplicate(path, origin)) return;
    firstPaths.set(identityOf(path), path);
    const strips = origin.strips ?? options.strips;
    const body = strips?.includes("header") && !origin.isRule ? withoutHeader(written) : written;
    const text = strips?.includes("comments") ? withoutBlockComments(body) : body;
    const { layer, governs, priority, folder, isFor } = origin;
    const alike = texts.get(text.trim()) ?? [];
    const repeated = repeatOf(alike, origin, options.pathInHand);
    if (repeated) {
      skip(path, origin, "duplicate", `it has the same text as ${repeated.path}`);
    } else {
      if (text.trim() !== "") texts.set(text.trim(), [...alike, { path, layer, folder, isFor }]);
      batch.instructions.push({
        layer,
        governs,
        path,
        label: labelOf(path),
        text,
        ...(priority && { priority }),
      });
    }
    if (options.imports.depth > 0 && origin.imports !== false)
      await followImports(reader, path, body, origin, depth);
  }

  const reader: Reader = {
    files,
    options,
    progress,
    effort: { spent: 0 },
    waiting: [],
    collected: batch,
    attempt,
    open,
    isUnanswered: (path) => unanswered.has(path),
    add,
    skip,
    isDuplicate,
    leavesOut(path, origin) {
      const reason = options.whyLeftOut(path, origin, reader);
      if (reason) skip(path, origin, "refused", reason);
      return reason !== undefined;
    },
    report(diagnostic) {
      const key = JSON.stringify(diagnostic);
      if (!reported.has(key)) batch.diagnostics.push(diagnostic);
      reported.add(key);
    },
    isNew(path) {
      const isNew = !offered.has(path);
      offered.add(path);
      return isNew;
    },
  };
  return reader;
}
