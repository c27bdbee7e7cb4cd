import { memoryStore } from "@saddlery/workspace/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { claim, release } from "./conversations.js";

test("one request at a time has a conversation", async () => {
  const store = memoryStore();
  const conversation = await claim(store, "chat", undefined);
  await expect(claim(store, "chat", undefined)).rejects.toThrow("Another request");
  await release(store, "chat", conversation);
  await expect(claim(store, "chat", undefined)).resolves.toEqual({
    ...conversation,
    busyUntil: expect.any(Number),
  });
});

test("a call whose request died cannot be approved again, and the model is told", async () => {
  const store = memoryStore();
  const call = { approvalId: "one", toolCallId: "call_0", toolName: "refund", input: {} };
  await release(store, "chat", { messages: [], waiting: [call] });
  const late = await claim(store, "chat", "one");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 11 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await expect(claim(store, "chat", "one")).rejects.toThrow("No call is waiting");
  expect(JSON.stringify((await claim(store, "chat", undefined)).messages)).toContain("interrupted");
  await expect(release(store, "chat", late)).rejects.toThrow("another has taken over");
});
