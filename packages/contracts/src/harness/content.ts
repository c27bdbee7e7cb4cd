import { isRecord } from "../text.js";
import { type ModelContent, modelContent } from "../tools/result.js";
import type { ToolResult } from "../tools/tool.js";

/** Returns a result's content for a harness that sends no error flag. A failure is prefixed with "Error:". */
export function unflaggedContent(result: ToolResult): ModelContent[] {
  const parts = modelContent(result);
  if (!result.isError) return parts;
  const [first, ...rest] = parts;
  if (first?.type === "text") return [{ type: "text", text: `Error: ${first.text}` }, ...rest];
  return [{ type: "text", text: "Error:" }, ...parts];
}

/** The placeholder text for an image, for a model API that accepts no images in tool results. */
export function imageNote(mimeType: string): string {
  return `[image: ${mimeType}, not shown, because this API takes no images in a tool's result]`;
}

/** The text of a result's content, with a note in place of each image. */
export function contentText(parts: ModelContent[]): string {
  return parts.map((part) => (part.type === "text" ? part.text : imageNote(part.mimeType))).join("\n");
}

/** Which features of tool results a model's API supports. */
export interface ApiTraits {
  takesImages: boolean;
  flagsErrors: boolean;
}

/**
 * Infers the API traits of an AI SDK model, which Mastra uses too. A provider's name ends in `.chat` for Chat
 * Completions, which takes only text, and in `.responses` for Responses. Neither has an error flag.
 */
export function aiSdkTraits(model: unknown): ApiTraits {
  const provider = isRecord(model) ? String(model.provider) : "";
  const isChat = provider.endsWith(".chat") && !provider.startsWith("google");
  return { takesImages: !isChat, flagsErrors: !isChat && !provider.endsWith(".responses") };
}
