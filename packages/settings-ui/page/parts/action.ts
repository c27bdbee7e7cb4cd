import { useEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../../src/api.js";
import { cancel, newId } from "../client.js";

/** Something that the user does, one run at a time. */
export interface Action {
  isBusy: boolean;
  /** The failure of the last run. Cancellation does not count as a failure. */
  failure?: Failure;
  /** Runs `work` with an id to send in its request, which `cancel` uses. Resolves with the failure, if there is one. */
  run(work: (id: string) => Promise<unknown>): Promise<Failure | undefined>;
  cancel(): void;
  clear(): void;
}

/**
 * Tracks the state of an async action. Its failure is cleared when `subject` changes, since the cause may be gone. A
 * `server-changed` conflict is kept, since it is about that very change.
 */
export function useAction(subject?: string): Action {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const running = useRef<string>();
  useEffect(
    () => setFailure((current) => (current?.code === "server-changed" ? current : undefined)),
    [subject],
  );
  return {
    isBusy,
    failure,
    async run(work) {
      if (running.current) return undefined;
      running.current = newId();
      setBusy(true);
      setFailure(undefined);
      try {
        await work(running.current);
        return undefined;
      } catch (reason) {
        const failed = reason instanceof Error ? { error: reason.message } : (reason as Failure);
        if (failed.code !== "cancelled") setFailure(failed);
        return failed;
      } finally {
        running.current = undefined;
        setBusy(false);
      }
    },
    cancel() {
      if (running.current) cancel(running.current);
    },
    clear: () => setFailure(undefined),
  };
}
