// Wraps the `toolApproval` setting of AI SDK 7, which overrides a tool's `needsApproval`. The user's setting may make a
// decision stricter, but must not approve a call that our policy asks about. It must also apply to a tool that runs
// through `call_tool`.
import { isRecord } from "@saddlery/contracts";
import type { ToolSet } from "ai";
import { needsApprovalOf, type SdkCall } from "./approval.js";
import { CALL_TOOL, innerCall } from "./inner-call.js";

interface Request extends Pick<SdkCall, "messages"> {
  toolCall: { toolName: string; toolCallId: string; input: unknown };
}

/** Returns the status that the user's `toolApproval` gives a call, whether direct or inside `call_tool`. */
type StatusOf = (name: string, input: unknown) => unknown;

const typeOf = (status: unknown): unknown => (isRecord(status) ? status.type : status);

/** Combines the user's `toolApproval` with our policy. `isOurs` tells whether the policy governs a tool. */
export function withOurApprovals(theirs: object, tools: ToolSet, isOurs: (name: string) => boolean): object {
  async function combined(name: string, input: unknown, call: SdkCall, statusOf: StatusOf): Promise<unknown> {
    const inner = innerCall(name, input);
    const statuses = [await statusOf(name, input), inner && (await statusOf(inner.name, inner.input))];
    const denial = statuses.find((status) => typeOf(status) === "denied");
    const question = statuses.find((status) => typeOf(status) === "user-approval");
    if (denial || question) return denial ?? question;
    return isOurs(name) && (await needsApprovalOf(tools[name], input, call)) ? "user-approval" : statuses[0];
  }

  if (typeof theirs === "function")
    return (request: Request) => {
      const { toolCall, messages } = request;
      const statusOf: StatusOf = (toolName, input) =>
        theirs({ ...request, toolCall: { ...toolCall, toolName, input } });
      return combined(
        toolCall.toolName,
        toolCall.input,
        { toolCallId: toolCall.toolCallId, messages },
        statusOf,
      );
    };

  const byName = new Map<string, unknown>(Object.entries(theirs));
  const entryFor = (name: string) => (input: unknown, call: SdkCall) =>
    combined(name, input, call, (asked, value) => {
      const setting = byName.get(asked);
      return typeof setting === "function" ? setting(value, call) : setting;
    });
  const names = [...byName.keys(), CALL_TOOL].filter(isOurs);
  return { ...theirs, ...Object.fromEntries(names.map((name) => [name, entryFor(name)])) };
}
