// A server may answer a call with a task, in place of a result. This follows the task to its end.
import { setTimeout as sleep } from "node:timers/promises";
import { abortable, isRecord, SaddleryError } from "@saddlery/contracts";
import type { Clock } from "../connection/clocks.js";
import type { Json, ProtocolClient } from "../connection/protocol-client.js";
import {
  type AnswerInput,
  coreTaskProtocol,
  extensionTaskProtocol,
  type FollowedTask,
  type TaskProtocol,
} from "./protocols.js";
import { createTaskSender } from "./requests.js";

/**
 * The bounds and default for the poll interval. A server's interval is clamped, so that it can neither keep the host
 * busy nor delay a result for long.
 */
const POLL_MS = { least: 100, usual: 1000, most: 30_000 };
/** How long a connection stays open for `tasks/cancel`. */
const CANCEL_MS = 1000;

export type TaskHandle = Json & { taskId: string };

export interface TaskOptions {
  protocolClient: ProtocolClient;
  /** The call's `timeoutMs`. It runs only while a request about the task waits for its answer. */
  clock: Clock;
  progressToken: number;
  /** Aborts when the call is given up. */
  signal: AbortSignal;
  answerInput: AnswerInput;
  /** Called with each new `statusMessage`. */
  onStatus(message: string): void;
}

/** The task that a call's result stands for, if any. In the older protocol, only a call that asked for one gets one. */
export function taskIn(result: Json, { protocol }: ProtocolClient, params: Json): TaskHandle | undefined {
  let handle: unknown;
  if (protocol === "modern" && result.resultType === "task") handle = result;
  else if (protocol === "legacy" && params.task && result.task) handle = result.task;
  else return undefined;
  if (!isRecord(handle) || typeof handle.taskId !== "string") throw new Error("it gave a task without an id");
  return { ...handle, taskId: handle.taskId };
}

/** Whether the server has said how the task ended, so that there is nothing to cancel. */
export function isTaskEnd(error: unknown): boolean {
  return error instanceof SaddleryError && (error.code === "task-failed" || error.code === "task-cancelled");
}

/** Asks the server to cancel a task. Never rejects: the call has already ended, and the server need not comply. */
export async function cancelTask(protocolClient: ProtocolClient, taskId: string): Promise<void> {
  const signal = AbortSignal.timeout(CANCEL_MS);
  await abortable(protocolClient.request("tasks/cancel", { taskId }, { timeout: CANCEL_MS }), signal).catch(
    () => {},
  );
}

function intervalOf({ pollIntervalMs, pollInterval }: Json): number | undefined {
  const asked = pollIntervalMs ?? pollInterval;
  return typeof asked === "number" ? Math.min(Math.max(asked, POLL_MS.least), POLL_MS.most) : undefined;
}

function cancellation({ statusMessage }: Json): SaddleryError {
  const reason = typeof statusMessage === "string" && statusMessage !== "" ? ` (${statusMessage})` : "";
  return new SaddleryError(
    "task-cancelled",
    `its task was cancelled on the server${reason}. Part of its work may have been done.`,
  );
}

/** The waits between polls. */
interface PollTimer {
  wait(ms: number): Promise<void>;
  /** Shortens the current wait, or else the next one, to the minimum interval. */
  hurry(): void;
}

function createPacer(clock: Clock, ended: AbortSignal): PollTimer {
  let hurried = new AbortController();
  const hurry = (): void => hurried.abort();
  ended.addEventListener("abort", hurry);
  return {
    hurry,
    async wait(ms) {
      const resumeClock = clock.pause();
      await sleep(POLL_MS.least, undefined, { signal: ended });
      await sleep(ms - POLL_MS.least, undefined, { signal: hurried.signal }).catch(() => {});
      hurried = new AbortController();
      resumeClock();
    },
  };
}

/**
 * Polls a task, and resolves with the tool's result. After a rejection the task may still be running, unless
 * `isTaskEnd` is true for the error.
 */
export async function followTask(handle: TaskHandle, options: TaskOptions): Promise<Json> {
  const { protocolClient, clock, signal, answerInput, progressToken, onStatus } = options;
  signal.throwIfAborted();
  const ended = new AbortController();
  const end = (): void => ended.abort();
  signal.addEventListener("abort", end);
  const send = createTaskSender(protocolClient, handle.taskId, ended.signal);
  const pollTimer = createPacer(clock, ended.signal);
  let lastMessage: string | undefined;

  function report({ statusMessage }: Json): void {
    if (typeof statusMessage !== "string" || statusMessage === lastMessage) return;
    lastMessage = statusMessage;
    onStatus(statusMessage);
  }

  async function poll(taskProtocol: TaskProtocol): Promise<Json> {
    let interval = intervalOf(handle) ?? POLL_MS.usual;
    report(handle);
    clock.restart();
    while (true) {
      const state = await send("tasks/get");
      clock.restart();
      if (state.status === "cancelled") throw cancellation(state);
      if (state.status === "completed" || state.status === "failed") return taskProtocol.resultOf(state);
      if (state.status !== "working" && state.status !== "input_required")
        throw new Error("its task is in a state that the protocol does not have");
      report(state);
      // The caller may have aborted in response to that progress report. If so, ask it no questions.
      ended.signal.throwIfAborted();
      taskProtocol.onRunning(state);
      interval = intervalOf(state) ?? interval;
      await pollTimer.wait(interval);
    }
  }

  const outcome = new Promise<Json>((finish, fail) => {
    const task: FollowedTask = { send, pollSoon: pollTimer.hurry, finish, fail };
    const taskProtocol =
      protocolClient.protocol === "modern"
        ? extensionTaskProtocol(task, answerInput)
        : coreTaskProtocol(task, progressToken);
    ended.signal.addEventListener("abort", taskProtocol.close);
    poll(taskProtocol).then(finish, fail);
  });
  try {
    return await abortable(outcome, signal);
  } finally {
    end();
  }
}
