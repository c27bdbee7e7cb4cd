import { callSafely } from "@saddlery/contracts";
import { createListeners } from "@saddlery/contracts/internal";
import type { Notice } from "../types.js";

/** The notices of one session, without duplicates. */
export interface Notices {
  add(notices: readonly Notice[]): void;
  all(): Notice[];
  /** Calls `onNotice` with the notices so far, then with each new one. Returns a function that unsubscribes. */
  subscribe(onNotice: (notice: Notice) => void): () => void;
  close(): void;
}

/**
 * `keys` caches each notice's deduplication key. A host's sessions share it, since they mostly receive the same
 * notices, so each key is built and stored only once.
 */
export function createNotices(keys: WeakMap<Notice, string>): Notices {
  const notices = new Map<string, Notice>();
  const listeners = createListeners<[Notice]>();

  function add(notice: Notice): void {
    const key = keys.get(notice) ?? [notice.code, notice.path, notice.message].join("\n");
    keys.set(notice, key);
    if (notices.has(key)) return;
    notices.set(key, notice);
    listeners.notify(notice);
  }

  return {
    add: (added) => added.forEach(add),
    all: () => [...notices.values()],
    subscribe(onNotice) {
      for (const notice of [...notices.values()]) callSafely(() => onNotice(notice));
      return listeners.add(onNotice);
    },
    close: () => listeners.clear(),
  };
}
