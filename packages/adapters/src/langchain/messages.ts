// Results and the user's messages, as LangChain's.
import { type BaseMessage, HumanMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import { isRecord, type ToolResult } from "@saddlery/contracts";
import { type Bridge, contentText, imageNote, unflaggedContent } from "@saddlery/contracts/harness";

/** Marks a result of ours that has images. */
const HAS_IMAGES = "saddlery_images";

/**
 * Converts a result to a `ToolMessage`. An error is also marked in the text, since no provider package passes `status`
 * on to the model.
 */
export function toolMessage(
  { id = "", name }: Pick<ToolCall, "id" | "name">,
  result: ToolResult,
): ToolMessage {
  const parts = unflaggedContent(result);
  const hasImages = parts.some(({ type }) => type === "image");
  return new ToolMessage({
    tool_call_id: id,
    name,
    status: result.isError ? "error" : "success",
    content: hasImages ? parts : contentText(parts),
    response_metadata: hasImages ? { [HAS_IMAGES]: true } : {},
    artifact: result.structuredContent,
  });
}

function withText(
  { content, ...fields }: ToolMessage,
  change: (blocks: Exclude<typeof content, string>) => typeof content,
): ToolMessage {
  const { id, name, tool_call_id, status, artifact, metadata, additional_kwargs, response_metadata } = fields;
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const kept = { id, name, tool_call_id, status, artifact, metadata, additional_kwargs, response_metadata };
  return new ToolMessage({ ...kept, content: change(blocks) });
}

/** Returns a copy of a tool message with `text` prepended. */
export function startingWith(text: string, message: ToolMessage): ToolMessage {
  const { content } = message;
  return withText(message, (blocks) =>
    typeof content === "string" ? `${text}\n\n${content}` : [{ type: "text", text }, ...blocks],
  );
}

const hasImages = (message: BaseMessage): message is ToolMessage =>
  ToolMessage.isInstance(message) && HAS_IMAGES in message.response_metadata;

/** Whether a model uses OpenAI's Chat Completions or a compatible API. These reject images in tool results. */
async function isChatCompletions(given: unknown): Promise<boolean> {
  // LangChain wraps a model that was specified by name in a lazy loader, so unwrap it first.
  const model =
    isRecord(given) && typeof given._getModelInstance === "function"
      ? await given._getModelInstance()
      : given;
  if (!isRecord(model) || typeof model._llmType !== "function") return false;
  if (typeof model._useResponsesApi === "function") return !model._useResponsesApi({});
  const usesResponses = /responses/i.test(model.constructor.name);
  return !usesResponses && /openai|deepseek|groq|mistral|xai|cerebras|openrouter/i.test(model._llmType());
}

/**
 * Returns the messages for one request, with images replaced by notes if the model cannot take them. The history keeps
 * the images, since a later model may accept them.
 */
export async function fittedTo(
  model: unknown,
  messages: BaseMessage[],
  images: boolean | undefined,
): Promise<BaseMessage[]> {
  if (!messages.some(hasImages) || (images ?? !(await isChatCompletions(model)))) return messages;
  return messages.map((message) =>
    hasImages(message)
      ? withText(message, (blocks) =>
          blocks
            .map((block) => (block.type === "image" ? imageNote(String(block.mimeType)) : block.text))
            .join("\n"),
        )
      : message,
  );
}

/** Begins a turn if `message` is from the user. Returns a replacement message if the session changes its text. */
export async function beginTurnAt(
  message: BaseMessage | undefined,
  bridge: Bridge,
  signal?: AbortSignal,
): Promise<HumanMessage | undefined> {
  if (!HumanMessage.isInstance(message)) return undefined;
  const text = await bridge.beginTurn(message.text, signal);
  if (text === message.text) return undefined;
  const { id, name, content, additional_kwargs } = message;
  const attachments = typeof content === "string" ? [] : content.filter(({ type }) => type !== "text");
  const changed = attachments.length > 0 ? [{ type: "text", text }, ...attachments] : text;
  return new HumanMessage({ id, name, additional_kwargs, content: changed });
}
