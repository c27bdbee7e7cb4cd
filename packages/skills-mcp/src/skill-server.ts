// What is known of one server's skills: its list, and the entries that were asked for one by one.
import {
  type Diagnostic,
  errorMessage,
  isRecord,
  SaddleryError,
  type ServerSkills,
} from "@saddlery/contracts";
import type { RefusedSkill } from "@saddlery/skills-core";
import { type Entry, type Limits, quoted, readEntry } from "./entry.js";
import type { SkillPool } from "./types.js";
import { folderOf, stepsTo } from "./uris.js";

/**
 * The most unlisted entries kept; beyond it, the oldest is dropped. A limit is needed because the model chooses the
 * URIs, and a server may return a skill for any of them.
 */
const MAX_UNLISTED = 1000;

/** A server's list, once it is checked. */
interface CheckedList {
  /** By folder. */
  entries: Map<string, Entry>;
  refused: RefusedSkill[];
  diagnostics: Diagnostic[];
}

export interface SkillServer {
  name: string;
  limits: Limits;
  canReadDirectories(): boolean;
  request(
    method: string,
    params: Record<string, unknown>,
    signal?: AbortSignal,
  ): Promise<Record<string, unknown>>;
  /** Takes the pool's latest list. True if it differs from the last. */
  update(listing: ServerSkills): boolean;
  current(): Omit<CheckedList, "entries"> & { listed: Entry[]; unlisted: Entry[] };
  /** Asks for the entry of a URI, and keeps it. Rejects if the server has none, or a bad one. */
  fetchEntry(uri: string, signal?: AbortSignal): Promise<Entry>;
  /**
   * Fetches an entry again. Returns true if the skill has changed or is gone, and false if it is the same or the check
   * failed.
   */
  refresh(entry: Entry, signal?: AbortSignal): Promise<boolean>;
}

/** Whether a server has answered that it has nothing at a URI. The second code is that of older servers. */
export function isUnknownUri(error: unknown): boolean {
  const code = error instanceof SaddleryError && isRecord(error.cause) ? error.cause.code : undefined;
  return code === -32602 || code === -32002;
}

const contentOf = (entry: Entry | undefined): string => JSON.stringify([entry?.header, entry?.files]);

function checkList(server: string, values: readonly unknown[], limits: Limits): CheckedList {
  const list: CheckedList = { entries: new Map(), refused: [], diagnostics: [] };
  for (const [index, value] of values.entries()) {
    try {
      const entry = readEntry(value, limits);
      if (list.entries.has(entry.folder))
        throw new SaddleryError("skill-invalid", "an earlier entry has its uri");
      list.entries.set(entry.folder, entry);
    } catch (error) {
      const uri = isRecord(value) && typeof value.uri === "string" ? value.uri : undefined;
      const what = uri === undefined ? `Entry ${index + 1}` : `The skill ${quoted(uri)}`;
      const message = `${what} of the MCP server "${server}" was skipped: ${errorMessage(error)}.`;
      const code = error instanceof SaddleryError ? error.code : "skill-invalid";
      list.diagnostics.push({ code, severity: "error", message });
      const name = stepsTo(folderOf(uri) ?? "").at(-1);
      if (name !== undefined) list.refused.push({ name: `${server}:${name}`, reason: message });
    }
  }
  return list;
}

/** Creates the record of one server's skills. `onChange` is called when a `skills/get` response changes `current()`. */
export function createSkillServer(
  name: string,
  pool: SkillPool,
  limits: Limits,
  onChange: () => void,
): SkillServer {
  let listing: ServerSkills | undefined;
  let list = checkList(name, [], limits);
  /** By folder. */
  const unlisted = new Map<string, Entry>();

  const request: SkillServer["request"] = (method, params, signal) =>
    pool.request(name, method, params, { signal });

  function keep(entry: Entry): void {
    const entries = list.entries.has(entry.folder) ? list.entries : unlisted;
    if (contentOf(entries.get(entry.folder)) === contentOf(entry)) return;
    entries.set(entry.folder, entry);
    const [oldest = ""] = unlisted.keys();
    if (unlisted.size > MAX_UNLISTED) unlisted.delete(oldest);
    onChange();
  }

  function forget({ folder }: Entry): void {
    const holder = list.entries.has(folder) ? list.entries : unlisted;
    if (!holder.has(folder)) return;
    holder.delete(folder);
    onChange();
  }

  async function fetchEntry(uri: string, signal?: AbortSignal): Promise<Entry> {
    const { skill } = await request("skills/get", { uri }, signal);
    let entry: Entry;
    try {
      entry = readEntry(skill, limits);
      if (entry.folder !== folderOf(uri)) throw new Error("the server answered with another skill");
    } catch (cause) {
      const message = `The skill ${quoted(uri)} of the MCP server "${name}" cannot be used: ${errorMessage(cause)}.`;
      throw new SaddleryError("skill-invalid", message, { cause });
    }
    keep(entry);
    return entry;
  }

  return {
    name,
    limits,
    request,
    fetchEntry,
    canReadDirectories: () => listing?.directoryRead === true,
    update(next) {
      const previous = listing?.entries;
      listing = next;
      // A change to a server's tools brings a new array of the same skills.
      if (previous === next.entries || JSON.stringify(previous) === JSON.stringify(next.entries))
        return false;
      list = checkList(name, next.entries, limits);
      for (const folder of list.entries.keys()) unlisted.delete(folder);
      return true;
    },
    current: () => ({
      listed: [...list.entries.values()],
      unlisted: [...unlisted.values()],
      refused: list.refused,
      diagnostics: list.diagnostics,
    }),
    async refresh(entry, signal) {
      try {
        return contentOf(await fetchEntry(entry.uri, signal)) !== contentOf(entry);
      } catch (error) {
        signal?.throwIfAborted();
        if (isUnknownUri(error)) forget(entry);
        return isUnknownUri(error);
      }
    },
  };
}
