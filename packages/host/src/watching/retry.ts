const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/** Schedules retries with exponential backoff. The timer does not keep the process alive. */
export function createRetry(tryAgain: () => void): { plan(isNeeded: boolean): void } {
  let waitMs = FIRST_WAIT_MS;
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    plan(isNeeded) {
      clearTimeout(timer);
      if (!isNeeded) {
        waitMs = FIRST_WAIT_MS;
        return;
      }
      timer = setTimeout(tryAgain, waitMs);
      timer.unref?.();
      waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
    },
  };
}
