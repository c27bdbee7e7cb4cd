// The files of a `FileSystem`, answered from what has been fetched so far. See `readFiles`.
import { Buffer } from "node:buffer";
import { basename, dirname, join, resolve } from "node:path";
import {
  compareText,
  type FileEntry,
  type FileSystem,
  SaddleryError,
  type Workspace,
} from "@saddlery/contracts";
import { decodeText } from "./encoding.js";
import { FILES, type Files } from "./files.js";
import { isInside } from "./paths.js";
import { DEFAULT_MAX_BYTES, START_BYTES, tooLarge, unlistable, unreadable } from "./read.js";
import { isTimeout, type Request, send } from "./requests.js";

const MAX_PATH_LENGTH = 4096;
/** Nearly all skill files are shorter than this, so one read also tells their size. */
const PROBE_BYTES = 64 * 1024;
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
  /** From now on, a question whose answer was never fetched throws. */
  seal(): void;
}

/** A name such as `..` or `a/b` would lead a walk out of its folder. */
function listingOf(entries: FileEntry[]): Listing {
  const sound = entries.filter(({ name }) => !/^\.{0,2}$|\//.test(name));
  return new Map(sound.sort((a, b) => compareText(a.name, b.name)).map((entry) => [entry.name, entry]));
}

export function fetchedFiles(
  workspace: Workspace,
  fs: FileSystem,
  signal: AbortSignal | undefined,
): FetchedFiles {
  const answers = new Map<string, PromiseSettledResult<unknown>>();
  const missing = new Map<string, () => Promise<unknown>>();
  /** Paths whose `realPath` was a stand-in in this run. They are not read until a guard has seen the true one. */
  const unresolved = new Set<string>();
  let isSealed = false;

  /** Gives `pending` until the answer has been fetched, and undefined for a path that does not exist. */
  function ask<T>(method: string, path: string, request: Request<T>): T | undefined | "pending" {
    const key = `${method} ${path}`;
    const answer = answers.get(key);
    if (answer?.status === "fulfilled") return answer.value as T | undefined;
    if (answer && isTimeout(answer.reason)) throw answer.reason;
    if (answer) throw method === "list" ? unlistable(answer.reason) : unreadable(path, answer.reason);
    if (isSealed)
      throw new SaddleryError("file-system-unsupported", `${path} was asked for after readFiles had ended.`);
    missing.set(key, () => send(fs, path, request, signal));
    return "pending";
  }

  const known = <T>(answer: T | "pending"): T | undefined => (answer === "pending" ? undefined : answer);
  const stat: Files["stat"] = (path) => known(ask("stat", path, (at, own) => fs.stat(at, { signal: own })));
  const listing = (path: string): Listing | undefined | "pending" =>
    ask("list", path, async (at, own) => listingOf(await fs.list(at, { signal: own })));
  const bytes = (path: string, maxBytes: number): Uint8Array | undefined | "pending" =>
    ask(`read:${maxBytes}`, path, (at, own) =>
      fs.read(at, { signal: own, ...(Number.isFinite(maxBytes) && { maxBytes }) }),
    );

  function typeOf(path: string): FileEntry["type"] | undefined | "pending" {
    if (dirname(path) === path) return "directory";
    try {
      const entries = listing(dirname(path));
      return entries === "pending" ? entries : entries?.get(basename(path))?.type;
    } catch (error) {
      // Nothing lies below a file.
      if (isTimeout(error) || stat(dirname(path))?.type === "directory") throw error;
      return undefined;
    }
  }

  /** The file system's own answer. `..` is left to us, since some tidy it away before they follow a link. */
  function reportedRealPath(path: string): { real: string | undefined } | undefined | "pending" {
    if (!fs.realPath || /(^|[\\/])\.\.?([\\/]|$)/.test(path)) return undefined;
    return ask("realPath", path, async (at, own) => ({ real: await fs.realPath?.(at, { signal: own }) }));
  }

  /** Most paths exist, so one is asked about alone. The folders above a missing one are asked about together. */
  function realPath(path: string): string {
    if (path.length > MAX_PATH_LENGTH)
      throw unreadable(
        `${path.slice(0, 80)}…`,
        `its path is over the limit of ${MAX_PATH_LENGTH} characters`,
      );
    if (reportedRealPath(path) !== "pending") return resolveUpward(path);
    unresolved.add(path);
    return path;
  }

  function resolveUpward(path: string): string {
    const reported = reportedRealPath(path);
    if (reported !== "pending" && reported?.real !== undefined) return resolve(reported.real);
    if (dirname(path) === path) return resolve(path);
    const parent = resolveUpward(dirname(path));
    const real = join(parent, basename(path));
    // The host chose its own two folders, links or not.
    if (!fs.realPath && [workspace.cwd, workspace.home].some((own) => isInside(real, own))) return real;
    const type = reported === "pending" || unresolved.has(parent) ? "pending" : typeOf(real);
    if (type === "pending") unresolved.add(real);
    if (type !== "link") return real;
    if (fs.realPath && real !== path) return realPath(real);
    const fault = fs.realPath
      ? "leads nowhere"
      : `cannot be followed, since the file system "${fs.name}" has no realPath`;
    throw new SaddleryError("link-broken", `The link ${path} ${fault}. Mend or remove it.`);
  }

  const readBytes: Files["readBytes"] = (path, { maxBytes = DEFAULT_MAX_BYTES } = {}) => {
    const content = unresolved.has(path) ? undefined : known(bytes(path, maxBytes + 1));
    if (content && content.length > maxBytes) throw tooLarge(path, maxBytes);
    // The local disk gives a Buffer, and programs have come to rely on that.
    return content && Buffer.from(content.buffer, content.byteOffset, content.length);
  };

  const probeOf = (path: string): Probe | undefined | "pending" =>
    ask("probe", path, async (at, own) => {
      const content = await fs.read(at, { maxBytes: PROBE_BYTES, signal: own });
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
    isProvisional: () => missing.size > 0,
    async fetchMissing() {
      const requests = [...missing];
      missing.clear();
      unresolved.clear();
      const outcomes = await Promise.allSettled(requests.map(([, request]) => request()));
      for (const [index, outcome] of outcomes.entries()) answers.set(requests[index]?.[0] ?? "", outcome);
    },
    seal() {
      isSealed = true;
    },
  };
  Object.assign(files.workspace, { [FILES]: files });
  return files;
}
