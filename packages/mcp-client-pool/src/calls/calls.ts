import {
  type CallContext,
  errorMessage,
  isRecord,
  type JsonSchema,
  SaddleryError,
  type ToolProgress,
} from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import type { Clocks } from "../connection/clocks.js";
import type { ConnectorOptions } from "../connection/connector.js";
import {
  type ClientHooks,
  type Json,
  NEVER_MS,
  type ProtocolClient,
  whyAnswerIsLost,
} from "../connection/protocol-client.js";
import type { Problem } from "../listing/listing.js";
import { createQuestions, pagesRequiredBy, type Questions } from "../questions/questions.js";
import { createQuestionRouter } from "../questions/router.js";
import { answerTaskInput } from "../tasks/input.js";
import { cancelTask, followTask, isTaskEnd, type TaskHandle, taskIn } from "../tasks/tasks.js";
import { createWorkCounter } from "../work-counter.js";
import { createProgress } from "./progress.js";
import type { RunningCall } from "./running-call.js";

export interface CallsOptions extends Pick<ConnectorOptions, "server" | "pool" | "redactor" | "signal"> {
  clocks: Clocks;
  roots: ClientHooks["roots"];
  onRefused(refusal: Problem): void;
}

/**
 * Tracks the calls on one connection, with their timeouts, progress and questions (elicitations). Each call is
 * identified by its progress token.
 */
export interface Calls {
  run(
    protocolClient: ProtocolClient,
    method: string,
    params: Json,
    context: CallContext,
    inputSchema?: JsonSchema,
  ): Promise<Json>;
  onSent(token: number, requestId: string | number): void;
  onProgress(token: number, progress: ToolProgress): void;
  answer: Questions["answer"];
  /** Whether an abandoned call would keep this caller from getting its questions. */
  areQuestionsBlocked(context: CallContext): boolean;
  /** Aborts the calls that are polling a task. Resolves once the server has been asked to cancel each such task. */
  cancelTasks(): Promise<void>;
}

/**
 * Whether an error is a timeout relayed by a proxy built on the older SDK. The server behind the proxy may still be
 * working on the request.
 */
function isRelayedTimeout(error: unknown): boolean {
  return isRecord(error) && error.code === -32001 && isRecord(error.data) && "timeout" in error.data;
}

export function createCalls(options: CallsOptions): Calls {
  const { server, pool, redactor, clocks, signal: life } = options;
  const { timeoutMs = 60_000, totalTimeoutMs = 3_600_000 } = server.config;
  const tookTooLong = `it took over ${totalTimeoutMs} ms (totalTimeoutMs)`;
  const running = new Map<number, RunningCall>();
  const router = createQuestionRouter(running, pool.onElicit);
  const questions = createQuestions({ ...options, server: server.name, router });
  /** Counts the tasks that are being followed or cancelled. */
  const tasks = createWorkCounter();
  let lastToken = 0;

  /** Why a failed request may have run all the same. Undefined if the server answered it, or never got it. */
  function whyOutcomeIsUnknown(error: unknown, own: AbortSignal): string | undefined {
    if (error instanceof SaddleryError) return error.code === "connection-lost" ? error.message : undefined;
    if (own.aborted || life.aborted) return errorMessage(own.aborted ? own.reason : life.reason);
    const lost = whyAnswerIsLost(error);
    if (lost !== undefined) return lost;
    const message = errorMessage(error);
    if (isRelayedTimeout(error)) return message;
    // A JSON-RPC error is the server's own answer. Any other error, including an HTTP 5xx, leaves the outcome unknown.
    const { code } = error as { code?: unknown };
    return typeof code === "number" && (code < 500 || code > 599) ? undefined : message;
  }

  /**
   * Handles a call that was refused until the user visits some pages, by asking them to open those. The call is not
   * retried, since agreeing to open a page does not mean that they have finished there.
   */
  async function explainRefusal(error: unknown, call: RunningCall): Promise<unknown> {
    const pages = pool.elicitation.includes("url") ? pagesRequiredBy(error) : [];
    if (pages.length === 0) return error;
    const hasAgreed = await questions.askToOpen(pages, call);
    const advice = hasAgreed
      ? "They have agreed to open it. Call again once they are done."
      : "They have not agreed to open it.";
    return new SaddleryError("page-required", `it first needs the user to visit a web page. ${advice}`);
  }

  function end(token: number): void {
    const call = running.get(token);
    running.delete(token);
    call?.clock.stop();
    for (const listener of call?.endListeners ?? []) listener();
  }

  /**
   * Follows a task to its result. The tool has already started, so no failure here may be reported as an undelivered
   * request, which would be sent again.
   */
  async function runTask(
    handle: TaskHandle,
    protocolClient: ProtocolClient,
    token: number,
    call: RunningCall,
    own: AbortSignal,
  ): Promise<Json> {
    const hooks = {
      roots: options.roots,
      elicitation: pool.elicitation,
      elicit: (params: Json, withdrawn: AbortSignal) => questions.answerFor(call, params, withdrawn),
    };
    let cancelled: Promise<void> | undefined;
    call.taskId = handle.taskId;
    tasks.begin();
    try {
      life.throwIfAborted();
      return await followTask(handle, {
        protocolClient,
        clock: call.clock,
        progressToken: token,
        signal: own,
        onStatus: call.onStatus,
        answerInput: (request, withdrawn) => answerTaskInput(request, hooks, withdrawn),
      });
    } catch (error) {
      if (isTaskEnd(error)) throw error;
      router.abandon(call);
      // Cancel the task in the background. The caller does not wait for that, but closing the connection does.
      cancelled = cancelTask(protocolClient, handle.taskId);
      throw new SaddleryError("outcome-unknown", whyAnswerIsLost(error) ?? errorMessage(error));
    } finally {
      if (cancelled) void cancelled.then(tasks.end);
      else tasks.end();
    }
  }

  return {
    cancelTasks() {
      for (const call of running.values()) if (call.taskId !== undefined) call.giveUp(life.reason);
      return tasks.finished();
    },
    answer: questions.answer,
    areQuestionsBlocked: ({ onElicit = pool.onElicit }) =>
      onElicit !== undefined && router.isBlockedFor(onElicit),
    onProgress: (token, progress) => running.get(token)?.onProgress(progress),
    onSent(token, requestId) {
      const call = running.get(token);
      if (call) call.requestId = requestId;
    },

    async run(protocolClient, method, params, { signal, onProgress, onElicit }, inputSchema) {
      lastToken++;
      const token = lastToken;
      // Each request has its own controller, because the SDK never removes its listener from a signal.
      const own = new AbortController();
      const giveUp = (reason: unknown): void => {
        router.abandon(call);
        own.abort(reason);
        end(token);
      };
      const cancel = (): void => giveUp(signal?.reason);
      const progress = createProgress(onProgress, redactor);
      const call: RunningCall = {
        handler: onElicit ?? pool.onElicit,
        clock: clocks.start(timeoutMs, () =>
          giveUp(new Error(`it gave no answer or progress for ${timeoutMs} ms (timeoutMs)`)),
        ),
        giveUp,
        onProgress(update) {
          call.clock.restart();
          progress.report(update);
        },
        onStatus: progress.reportStatus,
      };
      const deadline = setTimeout(() => giveUp(new Error(tookTooLong)), capDelay(totalTimeoutMs));
      running.set(token, call);
      signal?.addEventListener("abort", cancel);
      try {
        const result = await protocolClient.request(
          method,
          { ...params, _meta: { ...(isRecord(params._meta) && params._meta), progressToken: token } },
          { signal: own.signal, timeout: NEVER_MS },
          { inputSchema, requestId: () => call.requestId },
        );
        const task = method === "tools/call" ? taskIn(result, protocolClient, params) : undefined;
        return task ? await runTask(task, protocolClient, token, call, own.signal) : result;
      } catch (error) {
        signal?.throwIfAborted();
        const unknown = whyOutcomeIsUnknown(error, own.signal);
        if (unknown === undefined) throw await explainRefusal(error, call);
        router.abandon(call);
        throw new SaddleryError("outcome-unknown", unknown);
      } finally {
        clearTimeout(deadline);
        end(token);
        signal?.removeEventListener("abort", cancel);
      }
    },
  };
}
