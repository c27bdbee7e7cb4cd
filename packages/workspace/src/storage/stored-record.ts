import { isRecord, type Json, SaddleryError, type Store } from "@saddlery/contracts";
import { getInTime, updateInTime } from "./store-requests.js";

const VERSION = 1;

/** Named entries under one key of a `Store`. If the value is damaged or newer, both methods reject and keep it. */
export interface StoredRecord<Entry> {
  /** Empty if the key has no value. */
  read(): Promise<Record<string, Entry>>;
  /** Undefined entries are dropped. With none left, the key is removed. `change` must not use the store. */
  update(
    change: (
      entries: Record<string, Entry>,
    ) => Record<string, Entry | undefined> | Promise<Record<string, Entry | undefined>>,
  ): Promise<void>;
}

/** What a record holds. */
export interface StoredRecordOptions<Entry> {
  /** Validates one entry. If any entry fails, the whole stored value counts as damaged. */
  isEntry(value: unknown): value is Entry;
  /** How long another process's change may take. It is added to the store's `timeoutMs`. Default: 0. */
  turnMs?: number;
}

/**
 * Opens a record stored as `{ version, data }` under a key. Its methods reject with `store-failed` if the store fails,
 * and with `store-timeout` if it does not answer in time.
 */
export function storedRecord<Entry>(
  store: Store,
  key: string,
  { isEntry, turnMs }: StoredRecordOptions<Entry>,
): StoredRecord<Entry> {
  const subject = `The value of ${key} in the store "${store.name}"`;

  function entriesOf(value: unknown): Record<string, Entry> {
    if (value === undefined) return {};
    const { version, data } = isRecord(value) ? value : { version: undefined, data: undefined };
    if (typeof version === "number" && version > VERSION) {
      throw new SaddleryError(
        "store-too-new",
        `${subject} has format version ${version}, and this release reads ${VERSION}. Upgrade Saddlery.`,
      );
    }
    if (version !== VERSION || !isRecord(data) || !Object.values(data).every(isEntry))
      throw new SaddleryError("store-damaged", `${subject} is damaged. Mend it or remove it.`);
    // Clone, since a store may return the very object that it keeps.
    return structuredClone(data) as Record<string, Entry>;
  }

  function storedFormOf(entries: Record<string, Entry | undefined>): Json | undefined {
    const data: Record<string, Json> = JSON.parse(JSON.stringify(entries));
    // Refuse an invalid entry: once stored, the record could be neither read nor replaced.
    if (!Object.values(data).every(isEntry))
      throw new SaddleryError("option-invalid", `${subject} cannot hold an entry of that type.`);
    return Object.keys(data).length > 0 ? { version: VERSION, data } : undefined;
  }

  return {
    read: async () => entriesOf(await getInTime(store, key)),
    update: (change) =>
      updateInTime(store, key, async (current) => storedFormOf(await change(entriesOf(current))), turnMs),
  };
}
