/** The longest delay that `setTimeout` accepts, about 25 days. With a longer one, the timer fires at once. */
export const MAX_DELAY_MS: number = 2 ** 31 - 1;

/** Makes a caller's time limit, which may be `Infinity`, safe to give to a timer. Internal to Saddlery's packages. */
export function capDelay(ms: number): number {
  return Math.min(ms, MAX_DELAY_MS);
}
