// Turns an "ask" decision into LangChain's human-in-the-loop interrupt. A node runs again when its graph resumes,
// perhaps under different rules. So the questions are recorded on the model's message one node earlier, and the answers
// are stored there too.
import { AIMessage, type BaseMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import { isRecord, SaddleryError } from "@saddlery/contracts";

/** The user's decision. `call` is a fingerprint of the call as shown, so an approval does not cover a changed call. */
export type Answer = { type: "approve"; call: string } | { type: "reject"; message?: string };

/** The questions and answers stored on a model's message, each keyed by tool call id. */
interface Approvals {
  /** Why the policy asks. */
  questions: Record<string, string>;
  answers?: Record<string, Answer>;
}

const KEY = "saddlery_approvals";
const fingerprintOf = ({ name, args }: ToolCall): string => JSON.stringify([name, args]);
const lastAnswer = (messages: BaseMessage[]): AIMessage | undefined =>
  messages.findLast(AIMessage.isInstance);
const approvalsOf = (message: AIMessage | undefined): Approvals | undefined =>
  message?.response_metadata[KEY] as Approvals | undefined;

/** Records on the message which of its calls need approval. `reasonToAsk` returns undefined for one that does not. */
export async function noteQuestions(
  message: AIMessage,
  reasonToAsk: (call: ToolCall) => Promise<string | undefined>,
): Promise<void> {
  const questions: [string, string][] = [];
  for (const call of message.tool_calls ?? []) {
    const reason = await reasonToAsk(call);
    if (reason !== undefined) questions.push([call.id ?? "", reason]);
  }
  if (questions.length > 0) message.response_metadata[KEY] = { questions: Object.fromEntries(questions) };
}

function answerOf(decision: unknown, call: ToolCall): Answer {
  const { type, message } = isRecord(decision) ? decision : { type: decision, message: undefined };
  if (type === "approve") return { type, call: fingerprintOf(call) };
  if (type === "reject") return { type, ...(typeof message === "string" && { message }) };
  throw new SaddleryError(
    "usage",
    `The decision on ${call.name} must be approve or reject; got ${JSON.stringify(type)}.`,
  );
}

/**
 * Interrupts the graph if the model's last message has calls that need approval. Returns that message with the user's
 * answers recorded, or undefined if there was nothing to ask.
 */
export function askUser(
  messages: BaseMessage[],
  interrupt: (request: unknown) => unknown,
): AIMessage | undefined {
  const message = lastAnswer(messages);
  const questions = approvalsOf(message)?.questions;
  if (!message || !questions) return undefined;
  // Another middleware may have answered a call already.
  const results = messages.slice(messages.lastIndexOf(message)).filter(ToolMessage.isInstance);
  const calls = (message.tool_calls ?? []).filter(
    ({ id = "" }) => Object.hasOwn(questions, id) && !results.some((result) => result.tool_call_id === id),
  );
  if (calls.length === 0) return undefined;
  const response = interrupt({
    actionRequests: calls.map(({ id = "", name, args }) => ({ name, args, description: questions[id] })),
    reviewConfigs: calls.map(({ name }) => ({ actionName: name, allowedDecisions: ["approve", "reject"] })),
  });
  const decisions = isRecord(response) ? response.decisions : undefined;
  if (!Array.isArray(decisions) || decisions.length !== calls.length)
    throw new SaddleryError(
      "usage",
      `Resume with { decisions }: a list of ${calls.length}, one for each action request.`,
    );
  const answers = Object.fromEntries(
    calls.map((call, index) => [call.id ?? "", answerOf(decisions[index], call)]),
  );
  message.response_metadata[KEY] = { questions, answers };
  return message;
}

/** The user's answer to this very call, if there is one. */
export function answerTo(call: ToolCall, messages: BaseMessage[]): Answer | undefined {
  const answer = approvalsOf(lastAnswer(messages))?.answers?.[call.id ?? ""];
  return answer?.type === "approve" && answer.call !== fingerprintOf(call) ? undefined : answer;
}
