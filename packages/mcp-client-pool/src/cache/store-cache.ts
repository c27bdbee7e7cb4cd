import { errorMessage, isRecord, type Store } from "@saddlery/contracts";
import { createQueue } from "@saddlery/contracts/internal";
import { storedRecord } from "@saddlery/workspace";
import { ifPrompt, lookUpLogin } from "../auth/logins.js";
import type { ResolvedServer } from "../config/resolve.js";
import type { PoolContext } from "../connection/connector.js";
import type { ListingCache } from "./cache.js";
import { entryKey, fromEntry, keyOf, toEntry } from "./cache-entry.js";

type Entries = Record<string, Record<string, unknown>>;

/**
 * Caches only a server's latest listing, in a `Store`. A store cannot list its keys, so entries for old tokens and
 * configs could never be cleaned up. The store key therefore has just the folder and the server's name, and the value
 * records which config and login the listing is valid for.
 */
export function storeCache(store: Store, server: ResolvedServer, pool: PoolContext): ListingCache {
  const storeKey = `tools:${JSON.stringify([pool.workspace.cwd, server.name])}`;
  const record = storedRecord(store, storeKey, { isEntry: isRecord });
  const key = keyOf(server, pool);
  let fetched: Entries | undefined;
  let fault: string | undefined;
  let waiting: ((entries: Entries) => Entries) | undefined;
  const queue = createQueue();
  let saved = Promise.resolve();

  async function saveWaiting(): Promise<void> {
    const change = waiting;
    waiting = undefined;
    if (!change) return;
    try {
      await record.update(change);
      fault = undefined;
    } catch (error) {
      fault = errorMessage(error);
    }
  }

  /**
   * Queues a write, replacing any that has not started, so that a server whose list keeps changing builds no backlog.
   */
  function save(change: (entries: Entries) => Entries): void {
    const isScheduled = waiting !== undefined;
    waiting = change;
    if (!isScheduled) saved = queue.run(saveWaiting);
  }

  return {
    async prepare() {
      const [lookup, entries] = await Promise.all([lookUpLogin(server, pool), ifPrompt(() => record.read())]);
      fetched = entries;
      return lookup;
    },
    read(login) {
      const entry = fetched?.[entryKey(key, login)];
      // Release the fetched entries: they are as large as the listing, and are read only once.
      fetched = undefined;
      return fromEntry(server, login, entry, pool);
    },
    write(login, listing) {
      const entry = toEntry(server, login, listing);
      save(() => ({ [entryKey(key, login)]: entry }));
    },
    remove(login) {
      const unwanted = entryKey(key, login);
      save((entries) => Object.fromEntries(Object.entries(entries).filter(([name]) => name !== unwanted)));
    },
    fault: () => fault,
    settled: () => saved,
  };
}
