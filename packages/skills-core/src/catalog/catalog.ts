import { abortable, type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { createListeners, createQueue } from "@saddlery/contracts/internal";
import type { FindOptions, SkillSource } from "../skill.js";
import type { SourceResult } from "./load-source.js";
import { settle } from "./precedence.js";
import { createRetries } from "./retries.js";
import { createSourceState, type SourceState } from "./source-state.js";
import type { Catalog, CatalogOptions } from "./types.js";
import { createView } from "./view.js";

/**
 * Past this many failures in a row, a catalog without subscribers tries again only when it is read. One that
 * was dropped without `close()` then falls silent, and can be collected.
 */
const UNATTENDED_RETRIES = 5;

interface FollowedSource {
  state: SourceState;
  stop(): void;
}

/**
 * Creates a catalog, loading its sources concurrently. A source that throws or hangs keeps its last good skills, does
 * not affect the others, and is retried.
 */
export async function createCatalog(options: CatalogOptions): Promise<Catalog> {
  const { sources, timeoutMs = 30_000, retryMs = 1000 } = options;
  if (!(retryMs > 0))
    throw new SaddleryError(
      "option-invalid",
      `retryMs must be above 0, or Infinity for never; got ${retryMs}.`,
    );
  const listeners = createListeners();
  const unfollowed: Diagnostic[] = [];
  const sharedValues = new Map<() => unknown, unknown>();
  const deferredRetries = new Set<() => void>();
  /** The loads that sources have asked for, and that have not ended. */
  const announced = new Set<Promise<void>>();
  let snapshot = await settle([]);
  let published: SourceResult[] = [];
  const publishQueue = createQueue();
  let isClosed = false;

  async function publish(): Promise<void> {
    const results = followed.map(({ state }) => state.result());
    if (results.every((result, index) => result === published[index])) return;
    snapshot = await settle([...results, { skills: [], refused: [], diagnostics: unfollowed }]);
    published = results;
    sharedValues.clear();
    listeners.notify();
  }

  async function reload(states: SourceState[], signal?: AbortSignal): Promise<void> {
    // Each source gets a signal of its own, since Node prints a warning when one has many listeners.
    await Promise.all(states.map((state) => state.load(signal && AbortSignal.any([signal]))));
    await publishQueue.run(publish);
  }

  function subscribeTo(source: SkillSource, onChange: () => void): (() => void) | undefined {
    try {
      return source.subscribe?.(onChange);
    } catch (error) {
      const message = `Changes to the source "${source.name}" will go unnoticed: ${errorMessage(error)}`;
      unfollowed.push({ code: "watch-failed", severity: "warning", message });
      return undefined;
    }
  }

  function follow(source: SkillSource): FollowedSource {
    const closing = new AbortController();
    const reloadAlone = (): void => {
      const run = reload([state], closing.signal).catch(() => {});
      announced.add(run);
      void run.then(() => announced.delete(run));
    };
    const retries = createRetries(retryMs, (failures) => {
      if (failures <= UNATTENDED_RETRIES || listeners.size > 0) reloadAlone();
      else deferredRetries.add(reloadAlone);
    });
    const state = createSourceState(source, timeoutMs, retries);
    const unsubscribe = subscribeTo(source, reloadAlone);
    return {
      state,
      stop() {
        closing.abort();
        retries.reset();
        unsubscribe?.();
      },
    };
  }

  function resumeRetries(): void {
    for (const retry of deferredRetries) retry();
    deferredRetries.clear();
  }

  async function settled(): Promise<void> {
    await Promise.all(announced);
  }

  async function askSources(name: string, how: FindOptions): Promise<string | undefined> {
    for (const [index, source] of sources.entries()) {
      const found = await abortable(Promise.resolve(source.find?.(name, how)), how.signal);
      if (found === undefined) continue;
      await abortable(reload(states.slice(index, index + 1), how.signal), how.signal);
      return found;
    }
    return undefined;
  }

  const followed = sources.map(follow);
  const states = followed.map(({ state }) => state);
  function close(): void {
    if (isClosed) return;
    isClosed = true;
    for (const { stop } of followed) stop();
  }

  try {
    await reload(states, options.signal);
  } catch (error) {
    close();
    throw error;
  }
  return createView({
    snapshot() {
      if (deferredRetries.size > 0) resumeRetries();
      return snapshot;
    },
    settled,
    askSources,
    aliasTarget: () => undefined,
    isWithheld: () => false,
    refresh: ({ signal } = {}) => abortable(reload(states, signal), signal),
    shared<Value>(create: () => Value): Value {
      if (!sharedValues.has(create)) sharedValues.set(create, create());
      return sharedValues.get(create) as Value;
    },
    subscribe: (listener) => listeners.add(listener),
    close,
  });
}
