// Begins a turn at each message of the user, and sends the model the text that the session gives for it.
import { type Bridge, joinTexts } from "@saddlery/contracts/harness";
import type { ModelMessage, UserModelMessage } from "ai";

export interface Turns {
  /**
   * Call this at a run's first step. It begins a turn only if the last message is from the user, so a run that resumes
   * after an approval stays in its turn. The history that the SDK and its UI keep lacks the text of invoked skills, and
   * may lack nested instructions, so whatever is missing is added to the user's latest message.
   */
  start(messages: ModelMessage[]): Promise<void>;
  /** Returns the messages with the text from `start` applied, or undefined if no message changes. */
  rewrite(messages: ModelMessage[]): ModelMessage[] | undefined;
}

/** Changes a message's first text. */
async function withText(
  message: UserModelMessage,
  change: (typed: string) => Promise<string>,
): Promise<UserModelMessage> {
  const parts =
    typeof message.content === "string"
      ? [{ type: "text" as const, text: message.content }]
      : message.content;
  const typed = parts.find((part) => part.type === "text");
  const text = await change(typed?.text ?? "");
  if (text === (typed?.text ?? "")) return message;
  const content = typed
    ? parts.map((part) => (part === typed ? { ...typed, text } : part))
    : [...parts, { type: "text" as const, text }];
  return { ...message, content };
}

export function createTurns(bridge: Bridge): Turns {
  const rewritten = new WeakMap<ModelMessage, UserModelMessage>();
  const rewrite = (messages: ModelMessage[]): ModelMessage[] =>
    messages.map((message) => rewritten.get(message) ?? message);
  function replace(original: UserModelMessage, message: UserModelMessage): void {
    if (message === original) rewritten.delete(original);
    else rewritten.set(original, message);
  }
  return {
    async start(messages) {
      const latest = messages.findLast((message) => message.role === "user");
      if (!latest) return;
      if (latest === messages.at(-1)) replace(latest, await withText(latest, bridge.beginTurn));
      const lacking = await bridge.reinject(rewrite(messages));
      replace(
        latest,
        await withText(rewritten.get(latest) ?? latest, async (text) => joinTexts(lacking, text)),
      );
    },
    rewrite: (messages) =>
      messages.some((message) => rewritten.has(message)) ? rewrite(messages) : undefined,
  };
}
