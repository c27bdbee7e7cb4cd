/**
 * Returns a signal that aborts with `signal`, or after `ms`. This avoids `AbortSignal.any`, with which Node 20 can
 * garbage-collect the timeout before it fires.
 */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const both = new AbortController();
  const follow = (): void => both.abort(signal.reason);
  if (signal.aborted) follow();
  signal.addEventListener("abort", follow);
  setTimeout(() => {
    signal.removeEventListener("abort", follow);
    both.abort(new Error(`no answer came within ${ms} ms`));
  }, ms).unref();
  return both.signal;
}
