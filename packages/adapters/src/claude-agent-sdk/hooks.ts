// The hooks through which the policy, turns and nested instructions reach Claude Code.
import { type CallContext, errorMessage } from "@saddlery/contracts";
import type { Bridge } from "@saddlery/contracts/harness";
import { contextHooks } from "./context-hooks.js";
import { PREFIX } from "./server.js";

/** A call that the policy asks about. */
export interface PendingCall {
  id: string;
  name: string;
  input: unknown;
}

interface ToolEvent {
  tool_name: string;
  tool_input: unknown;
  tool_use_id: string;
  /** The current working directory of Claude Code's shell. */
  cwd: string;
  /** Set inside a sub-agent. */
  agent_id?: string;
}

export interface Hooks {
  byEvent: Record<string, unknown[]>;
  takeContext(callId: string): CallContext & { approved?: boolean };
}

/** Hook matchers by event. They limit when a hook runs, since each run is a round trip to Claude Code's process. */
export const MATCHERS: Record<string, string> = { PostToolUse: `^(?!${PREFIX}).*`, SessionStart: "compact" };

/** Claude Code's own tool search. It only reveals other tools, so like `search_tools` it needs no permission rule. */
const TOOL_SEARCH = "ToolSearch";

const deciding = (permissionDecision: string, permissionDecisionReason: string): object => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason },
});

export function createHooks(
  bridge: Bridge,
  defer: ((call: PendingCall) => boolean | Promise<boolean>) | undefined,
): Hooks {
  const contexts = new Map<string, CallContext & { approved?: boolean }>();

  async function decide({
    tool_name: name,
    tool_input: input,
    tool_use_id: id,
    agent_id,
    cwd,
  }: ToolEvent): Promise<object> {
    const isOurs = name.startsWith(PREFIX);
    if (!isOurs && (!bridge.own.isGuarded(name) || name === TOOL_SEARCH)) return {};
    const { decision, reason } = await (isOurs
      ? bridge.check(name.slice(PREFIX.length), input)
      : bridge.own.check({ name, input, shellFolder: cwd }));
    if (decision === "ask" && (await defer?.({ id, name, input }))) return deciding("defer", reason);
    // After "ask", Claude Code runs the tool only if `canUseTool` allows it.
    if (isOurs && decision !== "deny")
      contexts.set(id, { approved: decision === "ask", bySubagent: agent_id !== undefined });
    return deciding(decision, decision === "deny" ? `${name} was not run: ${reason}.` : reason);
  }

  /** Claude Code lets a call through if its hook throws, so a failure here must be turned into a denial. */
  const beforeCall = (event: ToolEvent): Promise<object> =>
    decide(event).catch((error: unknown) =>
      deciding("deny", `${event.tool_name} was not run: ${errorMessage(error)}`),
    );

  async function afterCall({ tool_name: name, tool_input: input, agent_id }: ToolEvent): Promise<string> {
    return agent_id === undefined ? bridge.own.instructionsFor({ name, input }) : "";
  }

  async function atMessage({ prompt }: { prompt: string }, signal: AbortSignal): Promise<string> {
    const text = await bridge.beginTurn(prompt, signal);
    return text === prompt ? "" : text;
  }

  return {
    byEvent: {
      PreToolUse: [beforeCall],
      PostToolUse: contextHooks(afterCall),
      UserPromptSubmit: contextHooks(atMessage),
      SessionStart: contextHooks(() => bridge.reinject()),
    },
    takeContext(callId) {
      const context = contexts.get(callId) ?? {};
      contexts.delete(callId);
      return context;
    },
  };
}
