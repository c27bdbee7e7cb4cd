/**
 * Runs someone else's callback, such as a subscriber, from a place where nobody could catch its failure.
 * What it throws, or rejects with later, goes to `onError` and never into the process.
 */
export function callSafely(callback: () => unknown, onError: (error: unknown) => void = () => {}): void {
  try {
    const outcome = callback();
    if (outcome instanceof Promise) outcome.catch(onError);
  } catch (error) {
    onError(error);
  }
}
