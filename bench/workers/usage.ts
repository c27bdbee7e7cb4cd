import { setImmediate } from "node:timers/promises";

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Needs `--expose-gc`. What a weak reference names is kept until the event loop turns, and its finalizers run a turn later. */
export async function kilobytesInUse(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    await setImmediate();
    globalThis.gc?.();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1024;
}
