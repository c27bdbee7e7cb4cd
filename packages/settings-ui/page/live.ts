// Data that follows the host as it changes.
import { createContext } from "preact";
import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Failure, PageState } from "../src/api.js";
import { followChanges, request } from "./client.js";

/** Counts the host's changes. */
export const ChangeCount = createContext(0);
export const State = createContext<PageState | undefined>(undefined);

/** Returns the page's state. Use it only inside the tabs, which are rendered after the state has loaded. */
export const usePageState = (): PageState => useContext(State) as PageState;

export function useChangeCount(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const onChange = (): void => setCount((current) => current + 1);
    followChanges(onChange);
    // Also reload on focus, since the watchers miss changes in a store and files in folders that were never read.
    window.addEventListener("focus", onChange);
  }, []);
  return count;
}

/** Runs `work` one at a time. Calls that come during a run share the next one. */
function coalesced(work: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= last.then(() => {
      waiting = undefined;
      return work();
    });
    last = waiting;
    return waiting;
  };
}

export interface Resource<T> {
  /** The latest successful response. It is kept while a newer request is pending, and if that request fails. */
  data?: T;
  failure?: Failure;
  /** Fetches again. Resolves once a request that started after this call has finished. */
  reload(): Promise<void>;
}

/** Fetches an API path, and fetches it again whenever the host changes. */
export function useResource<T>(path: string): Resource<T> {
  const changeCount = useContext(ChangeCount);
  const [answer, setAnswer] = useState<{ data?: T; failure?: Failure }>({});
  const wanted = useRef(path);
  wanted.current = path;
  const reload = useMemo(
    () =>
      coalesced(async () => {
        const next = await request<T>(path).then(
          (data) => ({ data, failure: undefined }),
          (failure: Failure) => ({ failure }),
        );
        if (wanted.current === path) setAnswer((earlier) => ({ ...earlier, ...next }));
      }),
    [path],
  );
  useEffect(() => void reload(), [reload, changeCount]);
  return { ...answer, reload };
}
