import type { ElicitationHandler } from "@saddlery/contracts";
import type { RunningCall } from "../calls/running-call.js";

type Handler = ElicitationHandler | undefined;

/**
 * The handler for a question and the calls that it may belong to, or the reason why it has no handler. `refusal` is a
 * clause that follows "because".
 */
export type Route = { handler: ElicitationHandler; calls: RunningCall[] } | { refusal: string };

/**
 * Decides who gets a question on one connection, which many sessions may share. Where the protocol does not name
 * the call, the question is asked only if every call that may have caused it has the same handler.
 */
export interface QuestionRouter {
  /** `origin` is the id of the request that caused the question, and `taskId` its task, if those are known. */
  route(origin: unknown, taskId?: unknown): Route;
  /** The route of a question that is known to be this call's. */
  routeFor(call: RunningCall): Route;
  /** Records a call that ended without the server's answer. The server may still work on it and ask questions. */
  abandon(call: RunningCall): void;
  /**
   * Whether questions would be refused for `handler`: this server has asked without naming the call, and a call with
   * another handler was abandoned.
   */
  isBlockedFor(handler: Handler): boolean;
}

export function createQuestionRouter(
  running: ReadonlyMap<number, RunningCall>,
  poolHandler: Handler,
): QuestionRouter {
  /**
   * The handlers of abandoned calls. We only ask whether one differs from a given handler, so keeping two is
   * enough.
   */
  const abandoned = new Set<Handler>();
  let hasAskedWithoutOrigin = false;

  const hasAbandonedOther = (handler: Handler): boolean => [...abandoned].some((other) => other !== handler);
  const routeTo = (handler: Handler, calls: RunningCall[]): Route =>
    handler ? { handler, calls } : { refusal: "neither its call nor the pool has an onElicit" };

  return {
    routeFor: (call) => routeTo(call.handler, [call]),
    route(origin, taskId) {
      const calls = [...running.values()];
      const owner = taskId === undefined ? undefined : calls.find((call) => call.taskId === taskId);
      if (owner) return routeTo(owner.handler, [owner]);
      if (origin !== undefined) {
        const call = calls.find(({ requestId }) => String(requestId) === String(origin));
        return call ? routeTo(call.handler, [call]) : { refusal: "its call had ended" };
      }
      hasAskedWithoutOrigin = true;
      const handler = calls[0] ? calls[0].handler : poolHandler;
      if (calls.some((call) => call.handler !== handler))
        return { refusal: "it did not name its call, and calls with different handlers were running" };
      if (hasAbandonedOther(handler))
        return { refusal: "it did not name its call, and may belong to one that was given up" };
      return routeTo(handler, calls);
    },
    abandon({ handler }) {
      if (abandoned.size < 2) abandoned.add(handler);
    },
    isBlockedFor: (handler) => hasAskedWithoutOrigin && hasAbandonedOther(handler),
  };
}
