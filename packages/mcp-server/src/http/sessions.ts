// The table of HTTP sessions, bounded in their number and in how long they may idle.

import { capDelay } from "@saddlery/contracts/internal";
import { reportError } from "../server.js";
import type { FetchHandlerOptions } from "../types.js";
import type { Endpoint } from "./endpoints.js";
import { onResponseEnd } from "./response.js";

interface Entry {
  endpoint: Promise<Endpoint>;
  /** The number of open requests and streams. */
  busy: number;
  /** It ends as soon as it is idle. */
  isTransient: boolean;
  idleTimer?: ReturnType<typeof setTimeout>;
}

export interface HttpSessions {
  has(key: string): boolean;
  /**
   * Adds a session, or returns false if there is no room. Call `fetch` right afterwards: a session's idle timer starts
   * only when a request ends.
   */
  add(key: string, open: () => Promise<Endpoint>, options?: { isTransient: boolean }): boolean;
  /** Passes a request to a session, which must exist. Rejects if the session fails to open. */
  fetch(key: string, request: Request, body: unknown): Promise<Response>;
  end(key: string): Promise<void>;
  endAll(): Promise<void>;
}

export function createHttpSessions(options: FetchHandlerOptions): HttpSessions {
  const { maxSessions = 1000, idleMs = 3_600_000 } = options;
  /** The sessions by key. Idle ones are in the order in which they became idle, so the first is the one to evict. */
  const entries = new Map<string, Entry>();

  async function end(key: string): Promise<void> {
    const entry = entries.get(key);
    entries.delete(key);
    clearTimeout(entry?.idleTimer);
    // A failure to open has been reported by the request that met it.
    const endpoint = await entry?.endpoint.catch(() => undefined);
    await endpoint?.close().catch((error: unknown) => reportError(options, error));
  }

  function release(key: string, entry: Entry): void {
    entry.busy--;
    if (entry.busy > 0 || entries.get(key) !== entry) return;
    if (entry.isTransient) {
      void end(key);
      return;
    }
    entries.delete(key);
    entries.set(key, entry);
    entry.idleTimer = setTimeout(() => end(key), capDelay(idleMs));
    // Outside Node a timer may be a number.
    entry.idleTimer.unref?.();
  }

  function makeRoom(): boolean {
    if (entries.size < maxSessions) return true;
    const idle = [...entries].find(([, { busy }]) => busy === 0);
    if (idle) void end(idle[0]);
    return idle !== undefined;
  }

  return {
    end,
    has: (key) => entries.has(key),
    add(key, open, { isTransient } = { isTransient: false }) {
      if (!makeRoom()) return false;
      const entry: Entry = { endpoint: open(), busy: 0, isTransient };
      entries.set(key, entry);
      entry.endpoint.catch(() => {
        if (entries.get(key) === entry) entries.delete(key);
      });
      return true;
    },
    async fetch(key, request, body) {
      const entry = entries.get(key) as Entry;
      clearTimeout(entry.idleTimer);
      entry.busy++;
      try {
        const response = await (await entry.endpoint).fetch(request, body);
        return onResponseEnd(request, response, () => release(key, entry));
      } catch (error) {
        release(key, entry);
        throw error;
      }
    },
    async endAll() {
      await Promise.all([...entries.keys()].map(end));
    },
  };
}
