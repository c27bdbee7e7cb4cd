import { isRecord } from "@saddlery/contracts";
import type { CallDetails, RunContext } from "./types.js";

const CALL_TOOL = "call_tool";

/** Whether the run's state has the user's approval of this call. */
export function isApproved(context: RunContext, details: CallDetails | undefined): boolean {
  if (!details?.toolCall) return false;
  const { name, namespace, callId } = details.toolCall;
  return context.isToolApproved({ toolName: namespace ? `${namespace}.${name}` : name, callId }) === true;
}

/**
 * Tracks approvals of `call_tool`. The SDK stores `alwaysApprove` by tool name, so on `call_tool` it would approve
 * every tool that can be called through it. This limits it to the inner tool that the user was asked about.
 */
export interface Approvals {
  noteQuestion(name: string, callId: string | undefined): void;
  /** Whether the user's approval covers a call. `input` is the call's input as JSON text. */
  covers(context: RunContext, input: string, details: CallDetails | undefined): boolean;
}

/**
 * `isRestored` returns true for a run that was restored from a saved state and has not called its model yet. The calls
 * of such a run are the ones that were waiting for approval.
 */
export function createApprovals(isRestored: (context: RunContext) => boolean): Approvals {
  const askedIds = new Set<string | undefined>();
  const alwaysApproved = new Set<unknown>();
  return {
    noteQuestion(name, callId) {
      if (name === CALL_TOOL) askedIds.add(callId);
    },
    covers(context, input, details) {
      if (!isApproved(context, details)) return false;
      if (details?.toolCall?.name !== CALL_TOOL) return true;
      const { callId } = details.toolCall;
      const wasAsked = askedIds.has(callId) || isRestored(context);
      askedIds.delete(callId);
      // Detect "always approve" by asking about a made-up call id, which only that kind of approval can cover.
      if (context.isToolApproved({ toolName: CALL_TOOL, callId: "saddlery:no-call" }) !== true) return true;
      const outer: unknown = JSON.parse(input);
      const inner = isRecord(outer) ? outer.name : undefined;
      if (wasAsked && inner !== undefined) alwaysApproved.add(inner);
      return alwaysApproved.has(inner);
    },
  };
}
