// Sends requests to a `Store` with a timeout, and turns its failures into errors with a code.

import {
  abortable,
  errorMessage,
  type Json,
  SaddleryError,
  type Store,
  type Workspace,
} from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";

const TIMEOUT_MS = 10_000;

type Change = Parameters<Store["update"]>[1];

/** Aborts its signal when the store has been waited for too long. */
interface Clock {
  signal: AbortSignal;
  start(extraMs?: number): void;
  stop(): void;
}

function createClock({ name, timeoutMs = TIMEOUT_MS }: Store, key: string): Clock {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    signal: controller.signal,
    start(extraMs = 0) {
      const limit = timeoutMs + extraMs;
      const message = `The store "${name}" did not answer for ${key} within ${limit} ms (timeoutMs).`;
      const timeOut = (): void => controller.abort(new SaddleryError("store-timeout", message));
      clearTimeout(timer);
      timer = setTimeout(timeOut, capDelay(limit));
    },
    stop: () => clearTimeout(timer),
  };
}

function failure({ name }: Store, key: string, cause: unknown): SaddleryError {
  if (cause instanceof SaddleryError) return cause;
  const reason = errorMessage(cause).replace(/\.$/, "");
  return new SaddleryError("store-failed", `The store "${name}" failed for ${key}: ${reason}.`, { cause });
}

export async function getInTime(store: Store, key: string): Promise<Json | undefined> {
  const clock = createClock(store, key);
  clock.start();
  try {
    return await abortable(Promise.resolve(store.get(key)), clock.signal);
  } catch (error) {
    throw failure(store, key, error);
  } finally {
    clock.stop();
  }
}

/**
 * Calls `store.update` with a timeout. Time spent in `change` does not count, and its error is rethrown as it is.
 * `turnMs` extends the time allowed for waiting on other updates of the key.
 */
export async function updateInTime(store: Store, key: string, change: Change, turnMs = 0): Promise<void> {
  const clock = createClock(store, key);
  let outcome: { isChanged: true } | { isChanged: false; error: unknown } | undefined;
  const timedChange: Change = async (current) => {
    // The caller has been told that this update failed, so it must not take effect later.
    clock.signal.throwIfAborted();
    clock.stop();
    try {
      const next = await change(current);
      outcome = { isChanged: true };
      return next;
    } catch (error) {
      outcome = { isChanged: false, error };
      throw error;
    } finally {
      clock.start();
    }
  };
  clock.start(turnMs);
  try {
    await abortable(Promise.resolve(store.update(key, timedChange)), clock.signal);
    if (!outcome?.isChanged) throw new Error("its update ended without making the change");
  } catch (error) {
    throw outcome?.isChanged === false ? outcome.error : failure(store, key, error);
  } finally {
    clock.stop();
  }
}

/**
 * Returns a workspace for one load, whose store caches each key and sends no more reads after a timeout. A store that
 * hangs then costs one timeout, and not one for each server.
 */
export function withStoreSnapshot(workspace: Workspace): Workspace {
  const { store } = workspace;
  if (!store) return workspace;
  const answers = new Map<string, Promise<Json | undefined>>();
  let timedOut: Promise<Json | undefined> | undefined;
  const ask = (key: string): Promise<Json | undefined> => {
    const answer = getInTime(store, key);
    answers.set(key, answer);
    answer.catch((error: SaddleryError) => {
      if (error.code === "store-timeout") timedOut = answer;
    });
    return answer;
  };
  const snapshot: Store = {
    name: store.name,
    // The requests below are timed already.
    timeoutMs: Number.POSITIVE_INFINITY,
    get: (key) => answers.get(key) ?? timedOut ?? ask(key),
    update: (key, change) => updateInTime(store, key, change),
  };
  return { ...workspace, store: snapshot };
}
