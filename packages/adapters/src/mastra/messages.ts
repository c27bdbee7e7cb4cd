// Results and the user's messages, as Mastra's.
import { isRecord, modelContent, modelText, type ToolResult } from "@saddlery/contracts";
import {
  type ApiTraits,
  type Bridge,
  contentText,
  imageNote,
  type OwnCall,
} from "@saddlery/contracts/harness";

type Part = Record<string, unknown>;

/** A message as Mastra stores it. */
export interface StoredMessage {
  role: string;
  content: { parts: Part[]; content?: string };
}

/** A message as it goes to the provider. */
export interface PromptMessage {
  role: string;
  content: string | Part[];
}

export function modelOutput(result: ToolResult): object {
  if (result.isError) return { type: "error-text", value: modelText(result) };
  const parts = modelContent(result);
  if (parts.every(({ type }) => type === "text")) return { type: "text", value: contentText(parts) };
  const value = parts.map((part) =>
    part.type === "text" ? part : { type: "media", data: part.data, mediaType: part.mimeType },
  );
  return { type: "content", value };
}

function fittedOutput(output: unknown, api: ApiTraits): unknown {
  if (!isRecord(output)) return output;
  if (output.type === "error-text" && !api.flagsErrors) return { ...output, value: `Error: ${output.value}` };
  if (output.type !== "content" || api.takesImages) return output;
  const texts = (output.value as Part[]).map((part) =>
    part.type === "text" ? part.text : imageNote(String(part.mediaType)),
  );
  return { type: "text", value: texts.join("\n") };
}

/**
 * Adapts our tool results in one request's prompt to what the API supports. The history keeps its images, since a later
 * model may accept them.
 */
export function fittedTo(
  api: ApiTraits,
  prompt: PromptMessage[],
  isOurs: (name: string) => boolean,
): PromptMessage[] {
  const fitted = (part: Part): Part =>
    part.type === "tool-result" && isOurs(String(part.toolName))
      ? { ...part, output: fittedOutput(part.output, api) }
      : part;
  return prompt.map((message) =>
    message.role === "tool" && Array.isArray(message.content)
      ? { ...message, content: message.content.map(fitted) }
      : message,
  );
}

/** Begins a turn if the last message is from the user, and replaces that message's text with the session's. */
export async function withTurnBegun(
  messages: StoredMessage[],
  bridge: Bridge,
  signal?: AbortSignal,
): Promise<StoredMessage[]> {
  const last = messages.at(-1);
  if (last?.role !== "user") return messages;
  const part = last.content.parts.find(({ type }) => type === "text");
  const typed = String(part?.text ?? "");
  const text = await bridge.beginTurn(typed, signal);
  if (text === typed) return messages;
  const parts = [{ type: "text", text }, ...last.content.parts.filter((other) => other !== part)];
  const content = { ...last.content, parts, ...(last.content.content !== undefined && { content: text }) };
  return messages.with(-1, { ...last, content });
}

/** The calls that ran and did not fail. */
export function succeededCalls(messages: StoredMessage[]): OwnCall[] {
  const invocations = messages.flatMap(({ content }) => content.parts.map((part) => part.toolInvocation));
  return invocations.filter(isRecord).flatMap(({ state, toolName, toolCallId, args, result }) => {
    // Mastra gives an input that fails validation back as a result.
    const isInvalid = isRecord(result) && result.error === true;
    return state === "result" && !isInvalid
      ? { name: String(toolName), id: String(toolCallId), input: args }
      : [];
  });
}
