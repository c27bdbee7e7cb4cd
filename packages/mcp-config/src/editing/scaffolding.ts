// Records, in the user's cache, which keys our edits created, so that a later edit can remove them again. The file
// itself does not show whether an empty map or `enabled: true` came from its owner or from an edit. A key without such
// a note is never removed.
import { join } from "node:path";
import { isRecord, type Workspace } from "@saddlery/contracts";
import { editStoredFile, readStoredFile, realPath, type StoredData, userFolders } from "@saddlery/workspace";
import { isEmpty, isSameData, valueAt } from "../data.js";
import type { ConfigData } from "../format.js";

/**
 * The key paths that Saddlery created in one file to hold a server or a switch. An empty path means the file itself.
 */
export interface Scaffolding {
  list(): string[][];
  has(keys: string[]): boolean;
  add(keys: string[]): void;
  delete(keys: string[]): void;
  /** Records the path `keys`, and each of its parents, if `data` lacks it. Call this before creating them. */
  addMissing(data: ConfigData, keys: string[]): void;
  /** Stores the notes that still apply to `data`. It never throws: a lost note only leaves a key in place. */
  save(data: ConfigData): Promise<void>;
}

const filesIn = ({ files }: StoredData): StoredData => (isRecord(files) ? files : {});

function readNotes(notesPath: string, file: string): string[][] {
  try {
    const notes = valueAt(filesIn(readStoredFile(notesPath)), [file]);
    return Array.isArray(notes) ? notes.filter(Array.isArray) : [];
  } catch {
    return [];
  }
}

/** The notes on the file at `path`, which holds `data` now. */
export function openScaffolding(workspace: Workspace, path: string, data: ConfigData): Scaffolding {
  const notesPath = join(userFolders(workspace).cache, "config-edits.json");
  const file = realPath(path);
  // Drop the notes on keys that are now missing or empty. Our edits never leave their own key empty, so someone
  // else wrote such a key.
  const applyingTo = (current: ConfigData, all: string[][]): string[][] =>
    all.filter((keys) => {
      const value = valueAt(current, keys);
      return value !== undefined && !isEmpty(value);
    });
  const stored = readNotes(notesPath, file);
  let notes = applyingTo(data, stored);
  const has = (keys: string[]): boolean => notes.some((note) => isSameData(note, keys));
  const add = (keys: string[]): void => {
    if (!has(keys)) notes.push(keys);
  };
  return {
    has,
    add,
    list: () => notes,
    delete(keys) {
      notes = notes.filter((note) => !isSameData(note, keys));
    },
    addMissing(current, keys) {
      for (let length = 1; length <= keys.length; length++)
        if (valueAt(current, keys.slice(0, length)) === undefined) add(keys.slice(0, length));
    },
    async save(current) {
      const kept = applyingTo(current, notes);
      if (isSameData(kept, stored)) return;
      await editStoredFile(notesPath, (all) => ({
        ...all,
        files: { ...filesIn(all), [file]: kept.length > 0 ? kept : undefined },
      })).catch(() => {});
    },
  };
}
