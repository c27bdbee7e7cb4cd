// Reads and writes saddlery.lock. A cloned project's lock is untrusted input, so all of it is validated here.
import { isDeeperThan, isRecord, SaddleryError } from "@saddlery/contracts";
import { checkVersion, readText } from "@saddlery/workspace";
import { compareBytes, isInstallName } from "../names.js";
import { DIGEST, isLinked, isPathList, type Source, sourceFault } from "../sources/source.js";
import type { InstallKind } from "../types.js";

export interface LockEntry {
  source: Source;
  /** Absent only for a linked folder. */
  hash?: string;
  /** The paths of the executable files. They are stored apart from the hash, since Windows has no executable bit. */
  executable?: string[];
  /** The clients that a skill was installed for. */
  clients?: string[];
  /** The marketplace that listed a plugin, its name there, and what it said of it. */
  marketplace?: { source: Source; name: string; entry: Record<string, unknown> };
}

export interface LockedItem {
  kind: InstallKind;
  name: string;
  entry: LockEntry;
}

export interface Lock {
  /** Undefined if there is no file. */
  text?: string;
  items: LockedItem[];
  /** The fields that this release does not know. */
  others: Record<string, unknown>;
}

const KINDS: InstallKind[] = ["skill", "plugin"];
const MAX_LOCK_BYTES = 64 * 1024 * 1024;

function marketplaceFault(marketplace: unknown): string | undefined {
  if (marketplace === undefined) return undefined;
  if (!isRecord(marketplace) || typeof marketplace.name !== "string" || !isRecord(marketplace.entry))
    return '"marketplace" must have a source, a name and an entry';
  return sourceFault(marketplace.source);
}

function entryFault(name: string, value: unknown): string | undefined {
  if (!isInstallName(name)) return "a name may hold only letters, digits, dots, hyphens and underscores";
  if (!isRecord(value)) return "it must be an object";
  const fault = sourceFault(value.source) ?? marketplaceFault(value.marketplace);
  if (fault) return fault;
  const { hash, executable = [], clients = [] } = value;
  const source = value.source as Source;
  if (source.type === "git" && !source.commit) return '"commit" is missing';
  if (!isLinked(source) && !(typeof hash === "string" && DIGEST.test(hash)))
    return '"hash" must be sha256: and 64 digits';
  if (!isPathList(executable)) return '"executable" must be a list of paths';
  return isPathList(clients) ? undefined : '"clients" must be a list of names';
}

export function readLock(path: string): Lock {
  const refuse = (reason: string): SaddleryError =>
    new SaddleryError("lock-invalid", `${path} cannot be used: ${reason}. Mend it, or restore it from git.`);
  const text = readText(path, { maxBytes: MAX_LOCK_BYTES });
  if (text === undefined) return { items: [], others: {} };
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw refuse(/^<{7}/m.test(text) ? "it holds a merge conflict" : "it is not valid JSON");
  }
  if (!isRecord(data) || isDeeperThan(data, 100)) throw refuse("it is not an object of skills and plugins");
  checkVersion(path, data);
  const { version, skills = {}, plugins = {}, ...others } = data;
  if (version !== 1) throw refuse('"version" must be 1');
  const items = KINDS.flatMap((kind) => {
    const entries = kind === "skill" ? skills : plugins;
    if (!isRecord(entries)) throw refuse(`"${kind}s" must be an object`);
    return Object.entries(entries).map(([name, entry]) => {
      const fault = entryFault(name, entry);
      if (fault) throw refuse(`in the ${kind} "${name}", ${fault}`);
      return { kind, name, entry: entry as LockEntry };
    });
  });
  return { text, items, others };
}

export function findItem(lock: Lock, wanted: { kind: InstallKind; name: string }): LockedItem | undefined {
  return lock.items.find(({ kind, name }) => kind === wanted.kind && name === wanted.name);
}

/** JSON with sorted keys, so that equal values have equal text. */
export function sortedJson(value: unknown): string {
  const sorted = (_: string, part: unknown): unknown =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => compareBytes(a, b))) : part;
  return `${JSON.stringify(value ?? null, sorted, 2)}\n`;
}

export function lockText({ items, others }: Lock): string {
  const entriesOf = (wanted: InstallKind): Record<string, LockEntry> =>
    Object.fromEntries(items.filter(({ kind }) => kind === wanted).map(({ name, entry }) => [name, entry]));
  return sortedJson({ ...others, version: 1, skills: entriesOf("skill"), plugins: entriesOf("plugin") });
}
