// An agent loop that stops where a person must decide, in place of waiting for them.
import { errorResult, modelText, SaddleryError, type ToolResult } from "@saddlery/contracts";
import type { Session } from "@saddlery/host";
import {
  generateText,
  type JSONSchema7,
  jsonSchema,
  type LanguageModel,
  type ModelMessage,
  type ToolSet,
} from "ai";

const MAX_STEPS = 20;

export interface Call {
  /** The backend's own, since a provider may give two calls one id. */
  approvalId: string;
  toolCallId: string;
  toolName: string;
  input: unknown;
}

/** How far a conversation has come. */
export interface Progress {
  messages: ModelMessage[];
  /** The calls that the model has asked for and that have no result yet. */
  waiting: Call[];
}

export type Outcome = { text: string } | { approvalNeeded: Call; reason: string };

/** Gives the first waiting call its result. */
export function settle({ messages, waiting }: Progress, result: ToolResult): void {
  const call = waiting.shift();
  if (!call) return;
  const { toolCallId, toolName } = call;
  const output = { type: result.isError ? "error-text" : "text", value: modelText(result) } as const;
  messages.push({ role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] });
}

/** Runs or declines the first waiting call. A rule that has come to deny it meanwhile still holds. */
export async function decide(session: Session, progress: Progress, approved: boolean): Promise<void> {
  const [call] = progress.waiting;
  if (!call) return;
  const { isUnavailable, reason } = await session.registry.check(call.toolName, call.input);
  // The call goes on waiting, so the user can approve it again once its server is back.
  if (approved && isUnavailable) throw new SaddleryError("server-failed", `Nothing was run, since ${reason}`);
  const result = approved
    ? await session.tool(call.toolName, call.input, { callId: call.toolCallId, approved })
    : errorResult("The user declined.");
  settle(progress, result);
}

/** The tools have no `execute`, so the SDK hands their calls back. */
async function declaredTools(session: Session): Promise<ToolSet> {
  const tools = await session.tools({ provider: "openai" });
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema as JSONSchema7) },
    ]),
  );
}

/** Goes on until the model answers, or a call needs approval. */
export async function advance(model: LanguageModel, session: Session, progress: Progress): Promise<Outcome> {
  for (let step = 0; step < MAX_STEPS; step++) {
    for (const call of [...progress.waiting]) {
      const { decision, reason } = await session.registry.check(call.toolName, call.input);
      if (decision === "ask") return { approvalNeeded: call, reason };
      settle(progress, await session.tool(call.toolName, call.input, { callId: call.toolCallId }));
    }
    const { text, toolCalls, response } = await generateText({
      model,
      system: (await session.systemPrompt()) || undefined,
      messages: session.pruneHistory(progress.messages),
      tools: await declaredTools(session),
    });
    progress.messages.push(...response.messages.filter(({ role }) => role === "assistant"));
    progress.waiting = toolCalls.map(({ toolCallId, toolName, input }) => ({
      approvalId: crypto.randomUUID(),
      toolCallId,
      toolName,
      input,
    }));
    if (progress.waiting.length > 0) continue;
    session.endTurn();
    return { text };
  }
  throw new Error(`The model gave no answer in ${MAX_STEPS} steps.`);
}
