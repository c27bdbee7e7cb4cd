import { capDelay } from "@saddlery/contracts/internal";

const LONGEST_WAIT_MS = 60_000;

/** Decides when a source that failed is tried again. */
export interface Retries {
  /** Plans the next try, after twice the last wait. */
  failed(): void;
  /** Forgets the failures, and cancels the planned try. */
  reset(): void;
}

/** `onDue` is told how many failures there have been in a row. */
export function createRetries(firstWaitMs: number, onDue: (failures: number) => void): Retries {
  let failures = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    failed() {
      clearTimeout(timer);
      if (firstWaitMs === Number.POSITIVE_INFINITY) return;
      const waitMs = Math.min(firstWaitMs * 2 ** failures, Math.max(firstWaitMs, LONGEST_WAIT_MS));
      failures++;
      timer = setTimeout(() => onDue(failures), capDelay(waitMs));
      // Waiting must not keep the process alive. Outside Node, a timer may be a plain number.
      timer.unref?.();
    },
    reset() {
      clearTimeout(timer);
      failures = 0;
    },
  };
}
