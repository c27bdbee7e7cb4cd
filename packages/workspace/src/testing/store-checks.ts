// What the conformance suite asks of a store. Like the rest of `/testing`, it needs nothing of Node.

import { compareText, isRecord, type Json, type Store } from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import { check } from "./file-system-checks.js";

const SHOWN_LENGTH = 80;

/** The order of an object's keys does not count. */
function canonical(value: unknown): string {
  const sorted = (_: string, item: unknown): unknown =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item;
  return JSON.stringify(value, sorted) ?? "undefined";
}

function shown(value: unknown): string {
  const text = canonical(value);
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}… (${text.length} characters)` : text;
}

function checkEqual(subject: string, actual: unknown, expected: unknown): void {
  check(
    canonical(actual) === canonical(expected),
    `${subject} must be ${shown(expected)}, but is ${shown(actual)}`,
  );
}

export const put = (store: Store, key: string, value: Json | undefined): Promise<void> =>
  store.update(key, async () => value);

export async function checkGet(store: Store, key: string, expected: Json | undefined): Promise<void> {
  checkEqual(`get(${shown(key)})`, await store.get(key), expected);
}

/** Checks that `get` returns this value, and that `update` passes it to its callback. */
export async function checkHolds(store: Store, key: string, expected: Json | undefined): Promise<void> {
  await checkGet(store, key, expected);
  const given: unknown[] = [];
  await store.update(key, async (current) => {
    given.push(current);
    return current;
  });
  // A change may spend a token that works once, so it cannot be tried again.
  check(given.length === 1, `update() must call its change once, but called it ${given.length} times`);
  checkEqual(`What update(${shown(key)}) gives its change`, given[0], expected);
}

export async function checkRejects(store: Store, key: string): Promise<void> {
  const refusal = new Error("Refused");
  const outcome = await store.update(key, () => Promise.reject(refusal)).catch((error: unknown) => error);
  check(outcome === refusal, "update() must reject with the error of its change");
}

/** Counts up a key from all the stores at once. Each change takes long enough for another to overlap it. */
export async function checkExcludes(stores: Store[], key: string, updatesEach: number): Promise<void> {
  let running = 0;
  let mostRunning = 0;
  let calls = 0;
  const countUp = async (current: Json | undefined): Promise<Json> => {
    calls++;
    running++;
    mostRunning = Math.max(mostRunning, running);
    await new Promise((resolve) => setTimeout(resolve, 10));
    running--;
    return Number(current ?? 0) + 1;
  };
  const before = Number((await stores[0]?.get(key)) ?? 0);
  const updaters = Array.from({ length: updatesEach }, () => stores).flat();
  await Promise.all(updaters.map((store) => store.update(key, countUp)));
  check(mostRunning === 1, `Updates of one key must run one at a time, but ${mostRunning} ran at once`);
  check(
    calls === updaters.length,
    `${updaters.length} updates must call as many changes, but called ${calls}`,
  );
  for (const store of stores) await checkGet(store, key, before + updaters.length);
}

/** Turns a deadlock into a failure that says so. */
export async function checkEnds(work: Promise<void>, timeoutMs: number): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const message = `The store must answer within ${timeoutMs} ms. A request may be waiting for a lock or a connection`;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(message)), capDelay(timeoutMs));
  });
  try {
    await Promise.race([work, timeout]);
  } finally {
    clearTimeout(timer);
  }
}
