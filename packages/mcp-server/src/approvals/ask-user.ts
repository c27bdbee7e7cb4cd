// Asks the client's user when a policy's decision is "ask". The SDK sends the question in the form that the client's
// protocol version uses.

import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { abortable, errorResult, isRecord, type ToolResult } from "@saddlery/contracts";
import { escapeInvisible } from "@saddlery/contracts/internal";
import { redactText } from "@saddlery/contracts/redact";
import type { ClientState } from "../server.js";
import type { ServedRegistry, ServeOptions } from "../types.js";
import type { Call } from "./approvals.js";

type Decision = Awaited<ReturnType<ServedRegistry["check"]>>;

/**
 * The result of seeking approval. With `approved`, true or false, the call goes on to the registry, which makes the
 * final decision.
 */
export type Outcome = { approved: boolean } | { question: InputRequiredResult } | { refusal: ToolResult };

const QUESTION = "approval";

function canAsk(server: Server, { mcpReq }: ServerContext): boolean {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  const elicitation = isRecord(capabilities) ? capabilities.elicitation : undefined;
  // An empty `elicitation` capability means that the client supports forms.
  return isRecord(elicitation) && (elicitation.form !== undefined || elicitation.url === undefined);
}

/**
 * Formats a call's input for the user. Nothing is truncated, since its end matters as much as its start. Characters
 * that hide or reorder text are escaped.
 */
function shown(input: unknown): string {
  const lines = JSON.stringify(input ?? {}, undefined, 2).split("\n");
  return lines.map(escapeInvisible).join("\n");
}

function questionFor(call: Call, { reason }: Decision, ticket: string): InputRequiredResult {
  const question = inputRequired.elicit({
    message: `Run ${call.name} with this input?\n${shown(call.input)}\nYou are asked because ${redactText(reason)}.`,
    // Include one field, since a client may accept a form without fields without showing it to the user.
    requestedSchema: {
      type: "object",
      properties: { allow: { type: "boolean", title: "Run it once", default: true } },
    },
  });
  return inputRequired({ inputRequests: { [QUESTION]: question }, requestState: ticket });
}

function adviceFor(tool: string, { rule, caution }: Decision, { howToAllow }: ServeOptions): string {
  // No allow rule overrides an ask rule.
  if (rule !== undefined) return `To run it unasked, the user can remove the ask rule ${rule}.`;
  if (caution?.scope !== undefined)
    return 'To run it unasked, the user can run "saddlery skills approve" on that skill.';
  if (caution) return "No rule can allow that.";
  return howToAllow?.(tool) ?? `To run it unasked, the user can add the allow rule ${tool}.`;
}

export async function seekApproval(
  call: Call,
  { session, options, approvals }: ClientState,
  server: Server,
  context: ServerContext,
): Promise<Outcome> {
  if (options.askClient === false) return { approved: false };
  const { signal, inputResponses } = context.mcpReq;
  // Ignore an answer without a valid ticket. The user is then asked again.
  const isAnswered = approvals.redeem(context.mcpReq.requestState(), call);
  const answer = isAnswered ? inputResponses?.[QUESTION] : undefined;
  const refuse = (why: string): Outcome => ({ refusal: errorResult(`${call.name} was not run: ${why}`) });
  const { action, content } = isRecord(answer) ? answer : {};
  const isUnticked = isRecord(content) && (content.allow ?? true) !== true;
  if (action === "accept" && !isUnticked) return { approved: true };
  if (action === "accept" || action === "decline") return refuse("the user declined.");

  const decision = await abortable(session.registry.check(call.name, call.input), signal);
  const advice = (): string => adviceFor(call.name, decision, options);
  // A client that runs unattended cancels every question.
  if (isAnswered) return refuse(`the question to the user was cancelled. ${advice()}`);
  if (decision.decision !== "ask") return { approved: false };
  if (!canAsk(server, context))
    return refuse(`${decision.reason}, and this client cannot ask its user. ${advice()}`);
  return { question: questionFor(call, decision, approvals.issue(call)) };
}
