import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createKeyedQueue, createListeners, createQueue, escapeInvisible } from "./internal.js";

test("a listener that fails does not keep the event from the others", () => {
  const listeners = createListeners<[string]>();
  const last = vi.fn();
  listeners.add(() => JSON.parse("{"));
  listeners.add(() => Promise.reject(new Error("later")));
  listeners.add(last);
  listeners.notify("tea");
  expect(last.mock.calls).toEqual([["tea"]]);
});

test("a listener that is added or removed during an event does not get it", () => {
  const listeners = createListeners();
  const added = vi.fn();
  const removed = vi.fn();
  listeners.add(() => {
    listeners.add(added);
    remove();
  });
  const remove = listeners.add(removed);
  listeners.notify();
  expect(added).not.toHaveBeenCalled();
  expect(removed).not.toHaveBeenCalled();
  expect(listeners.size).toBe(2);
});

test("a queue runs one task at a time, and goes on after a failure", async () => {
  const queue = createQueue();
  const ended: string[] = [];
  const slow = queue.run(async () => {
    await setImmediate();
    ended.push("slow");
    throw new Error("spilt");
  });
  const quick = queue.run(() => {
    ended.push("quick");
    return "tea";
  });
  await expect(slow).rejects.toThrow("spilt");
  expect(await quick).toBe("tea");
  expect(ended).toEqual(["slow", "quick"]);
});

test("a task waits only for those of its own key", async () => {
  const queue = createKeyedQueue();
  const ended: string[] = [];
  await Promise.all([
    queue.run("a", async () => {
      await setImmediate();
      ended.push("first of a");
    }),
    queue.run("a", () => ended.push("second of a")),
    queue.run("b", () => ended.push("b")),
  ]);
  expect(ended).toEqual(["b", "first of a", "second of a"]);
});

test("a task that comes after a key's first has ended still waits for its second", async () => {
  const queue = createKeyedQueue();
  const ended: string[] = [];
  const first = queue.run("a", () => {});
  const second = queue.run("a", async () => {
    await setImmediate();
    ended.push("second");
  });
  await first;
  await Promise.all([second, queue.run("a", () => ended.push("third"))]);
  expect(ended).toEqual(["second", "third"]);
});

test.each([
  ["tea é 茶 🍵", "tea é 茶 🍵"],
  ["a\nb\tc\r\x1b[2K\x85", "a\\nb\\tc\\u000d\\u001b[2K\\u0085"],
  ["\u202e\u2028\u3164\ufe0f\ud800", "\\u202e\\u2028\\u3164\\ufe0f\\ud800"],
  ["\u{e0041}1\u{e0100}", "\\u{e0041}1\\u{e0100}"],
])("%j is shown for approval as %s", (text, shown) => {
  expect(escapeInvisible(text)).toBe(shown);
});
