// The files of a `FileSystem`, answered from what has been fetched so far. See `readFiles`.
import { Buffer } from "node:buffer";
import { basename, dirname } from "node:path";
import {
  compareText,
  type FileEntry,
  type FileSystem,
  SaddleryError,
  type Workspace,
} from "@saddlery/contracts";
import { decodeText } from "@saddlery/contracts/decoding";
import { type Answer, type Lookups, PENDING, resolveLinks } from "./fetched-paths.js";
import { FILES, type Files } from "./files.js";
import { DEFAULT_MAX_BYTES, START_BYTES, tooLarge, unlistable, unreadable } from "./read.js";
import { concurrencyOf, createSender, isTimeout, type Request } from "./requests.js";

/** Nearly all skill files are shorter than this, so one read also tells their size. */
const PROBE_BYTES = 64 * 1024;
const ENTRY_TYPES: FileEntry["type"][] = ["file", "directory", "link"];
const NOTHING = new Uint8Array();

interface Probe {
  start: Uint8Array;
  /** How many bytes came. */
  length: number;
}

/** A folder's entries by name, in sorted order. */
type Listing = Map<string, FileEntry>;

export interface FetchedFiles extends Files {
  /** Fetches all that was asked for and not known. */
  fetchMissing(): Promise<void>;
  /** After this call, a read whose answer was never fetched throws. */
  seal(): void;
}

/** Validates and sorts entries. Drops names such as `..` or `a/b`, which would lead a walk out of its folder. */
function listingOf(entries: FileEntry[]): Listing {
  const odd = entries.find(
    (entry) => !ENTRY_TYPES.includes(entry.type) || (entry.name ?? "/").startsWith("/"),
  );
  if (odd !== undefined)
    throw new TypeError(
      `list() gave ${JSON.stringify(odd)}. An entry needs a bare name, and one of the types ${ENTRY_TYPES.join(", ")}.`,
    );
  const sound = entries.filter(({ name }) => !/^\.{0,2}$|\//.test(name));
  return new Map(sound.sort((a, b) => compareText(a.name, b.name)).map((entry) => [entry.name, entry]));
}

function requireBytes(content: unknown): Uint8Array {
  if (content instanceof Uint8Array) return content;
  throw new TypeError("read() must resolve with a Uint8Array");
}

export function fetchedFiles(
  workspace: Workspace,
  fs: FileSystem,
  signal: AbortSignal | undefined,
): FetchedFiles {
  const answers = new Map<string, PromiseSettledResult<unknown>>();
  const missing = new Map<string, () => Promise<unknown>>();
  /**
   * Paths whose `realPath` was only a placeholder in this run. They are not read until the link checks have seen
   * the real path.
   */
  const unresolved = new Set<string>();
  const send = createSender(fs, signal);
  let isSealed = false;

  /** Gives `PENDING` until the answer has been fetched, and undefined for a path that does not exist. */
  function ask<T>(method: string, path: string, request: Request<T>): Answer<T> {
    const key = `${method} ${path}`;
    const answer = answers.get(key);
    if (answer?.status === "fulfilled") return answer.value as T | undefined;
    if (answer && isTimeout(answer.reason)) throw answer.reason;
    if (answer) throw method === "list" ? unlistable(answer.reason) : unreadable(path, answer.reason);
    if (isSealed)
      throw new SaddleryError("file-system-unsupported", `${path} was asked for after readFiles had ended.`);
    missing.set(key, () => send(path, request));
    return PENDING;
  }

  const known = <T>(answer: Answer<T>): T | undefined => (answer === PENDING ? undefined : answer);
  const stat: Files["stat"] = (path) => known(ask("stat", path, (at, own) => fs.stat(at, { signal: own })));
  const listing = (path: string): Answer<Listing> =>
    ask("list", path, async (at, own) => listingOf(await fs.list(at, { signal: own })));
  const bytes = (path: string, maxBytes: number): Answer<Uint8Array> =>
    ask(`read:${maxBytes}`, path, async (at, own) =>
      requireBytes(await fs.read(at, { signal: own, ...(Number.isFinite(maxBytes) && { maxBytes }) })),
    );

  function typeOf(path: string): Answer<FileEntry["type"]> {
    if (dirname(path) === path) return "directory";
    try {
      const entries = listing(dirname(path));
      return entries === PENDING ? entries : entries?.get(basename(path))?.type;
    } catch (error) {
      // If the parent is not a directory, the path does not exist, so the listing error is ignored.
      if (isTimeout(error) || stat(dirname(path))?.type === "directory") throw error;
      return undefined;
    }
  }

  const lookups: Lookups = {
    typeOf,
    ...(fs.realPath && {
      realPath: (path) => ask("realPath", path, async (at, own) => fs.realPath?.(at, { signal: own })),
    }),
  };

  function realPath(path: string): string {
    const resolved = resolveLinks(path, lookups, workspace);
    if (resolved.isGuess) unresolved.add(resolved.path);
    return resolved.path;
  }

  const readBytes: Files["readBytes"] = (path, { maxBytes = DEFAULT_MAX_BYTES } = {}) => {
    const content = unresolved.has(path) ? undefined : known(bytes(path, maxBytes + 1));
    if (content && content.length > maxBytes) throw tooLarge(path, maxBytes);
    // The local disk gives a Buffer, and programs have come to rely on that.
    return content && Buffer.from(content.buffer, content.byteOffset, content.length);
  };

  const probeOf = (path: string): Answer<Probe> =>
    ask("probe", path, async (at, own) => {
      const content = requireBytes(await fs.read(at, { maxBytes: PROBE_BYTES, signal: own }));
      // A copy, so that the rest is not kept.
      return { start: new Uint8Array(content.subarray(0, START_BYTES)), length: content.length };
    });

  const readStart: Files["readStart"] = (path, maxBytes) => {
    try {
      const type = typeOf(path);
      if (type === undefined || type === "link") return undefined;
      const probe = type === "file" ? known(probeOf(path)) : undefined;
      if (!probe) return NOTHING;
      const size = probe.length < PROBE_BYTES ? probe.length : (stat(path)?.size ?? 0);
      return size > maxBytes ? NOTHING : probe.start;
    } catch {
      return NOTHING;
    }
  };

  const files: FetchedFiles = {
    workspace: { ...workspace },
    stat,
    typeOf: (path) => known(typeOf(path)),
    list(path) {
      const entries = known(listing(path));
      return entries && [...entries.values()];
    },
    realPath,
    identityOf: realPath,
    readBytes,
    readText(path, options) {
      const content = readBytes(path, options);
      return content && decodeText(content);
    },
    readStart,
    isProvisional: (path) => (path === undefined ? missing.size > 0 : unresolved.has(path)),
    async fetchMissing() {
      const requests = [...missing].values();
      const lanes = Math.min(missing.size, concurrencyOf(fs));
      missing.clear();
      unresolved.clear();
      // Each lane has one request in the file system's queue, so a reader with thousands does not starve the others.
      async function runLane(): Promise<void> {
        for (const [key, request] of requests) {
          if (signal?.aborted) return;
          const [outcome] = await Promise.allSettled([request()]);
          answers.set(key, outcome);
        }
      }
      await Promise.all(Array.from({ length: lanes }, runLane));
    },
    seal() {
      isSealed = true;
    },
  };
  Object.assign(files.workspace, { [FILES]: files });
  return files;
}
