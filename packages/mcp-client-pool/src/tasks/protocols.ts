// MCP has had two designs of tasks. Both are polled the same way, but deliver questions and results differently.
import { errorMessage, isRecord, SaddleryError } from "@saddlery/contracts";
import type { Json } from "../connection/protocol-client.js";
import type { SendForTask } from "./requests.js";

/** What a `TaskProtocol` may do with the task that is being followed. */
export interface FollowedTask {
  send: SendForTask;
  /** Polls without waiting out the interval, since the task has probably moved on. */
  pollSoon(): void;
  /** `finish` and `fail` end the call without another poll. */
  finish(result: Json): void;
  fail(error: unknown): void;
}

export interface TaskProtocol {
  /** Called with each polled state of a task that has not ended. */
  onRunning(state: Json): void;
  /** The tool's result, for a task that is `completed` or `failed`. */
  resultOf(state: Json): Promise<Json>;
  /** Takes back the questions that are still open. */
  close(): void;
}

/** Gives the response to one of a task's `inputRequests`. `withdrawn` aborts if the task no longer asks. */
export type AnswerInput = (request: unknown, withdrawn: AbortSignal) => Promise<Json>;

/**
 * Creates the error for a task that the server reports as failed. It quotes the first non-empty string in `reasons`.
 */
function taskFailure(...reasons: unknown[]): SaddleryError {
  const reason = reasons.find((text) => typeof text === "string" && text !== "");
  return new SaddleryError("task-failed", reason ? `its task failed: ${reason}` : "its task failed.");
}

/** The extension of protocol 2026-07-28: a task's state holds its questions and its result. */
export function extensionTaskProtocol(task: FollowedTask, answerInput: AnswerInput): TaskProtocol {
  /** The questions already asked. An answered one stays here while the task lists it, so that it is not asked again. */
  const asked = new Map<string, AbortController>();

  async function answer(key: string, request: unknown, withdrawn: AbortSignal): Promise<void> {
    const response = await answerInput(request, withdrawn);
    if (withdrawn.aborted) return;
    await task.send("tasks/update", { inputResponses: { [key]: response } });
    task.pollSoon();
  }

  function withdrawAllBut(requests: Json): void {
    for (const [key, question] of asked) {
      if (Object.hasOwn(requests, key)) continue;
      question.abort();
      asked.delete(key);
    }
  }

  return {
    close: () => withdrawAllBut({}),
    onRunning({ status, inputRequests }) {
      const requests = status === "input_required" && isRecord(inputRequests) ? inputRequests : {};
      withdrawAllBut(requests);
      for (const [key, request] of Object.entries(requests)) {
        if (asked.has(key)) continue;
        const question = new AbortController();
        asked.set(key, question);
        answer(key, request, question.signal).catch(task.fail);
      }
    },
    async resultOf({ status, statusMessage, result, error }) {
      if (status === "failed") throw taskFailure(isRecord(error) && error.message, statusMessage);
      if (!isRecord(result)) throw new Error("its task ended without a result");
      return result;
    },
  };
}

/**
 * The design in protocol 2025-11-25: `tasks/result` waits for the end, and the server asks its questions
 * meanwhile, as it would during a call. `progressToken` ties that request, and so the questions, to the call.
 */
export function coreTaskProtocol(task: FollowedTask, progressToken: number): TaskProtocol {
  let awaited: Promise<Json> | undefined;
  const requestResult = (): Promise<Json> => task.send("tasks/result", { _meta: { progressToken } });

  return {
    close() {},
    onRunning({ status }) {
      if (status !== "input_required" || awaited) return;
      awaited = requestResult();
      awaited.then(task.finish, () => {
        // The next state tells whether the task failed, or only this request.
        awaited = undefined;
      });
    },
    async resultOf({ status, statusMessage }) {
      const result = awaited ?? requestResult();
      if (status === "completed") return result;
      try {
        return { ...(await result), isError: true };
      } catch (error) {
        throw taskFailure(statusMessage, errorMessage(error));
      }
    },
  };
}
