// A tool's result in the forms that the AI SDK passes on to a provider.
import { modelContent, modelText, type ToolResult } from "@saddlery/contracts";
import { type ApiTraits, contentText } from "@saddlery/contracts/harness";
import type { JSONValue, ToolResultPart } from "ai";
import * as ai from "ai";

type OutputPart = Extract<ToolResultPart["output"], { type: "content" }>["value"][number];

/**
 * Builds an image part for the installed SDK version. AI SDK 7, detected by its `toolSearch` export, warns about the
 * only form that version 6 accepts.
 */
function imagePart(data: string, mediaType: string): OutputPart {
  const part: unknown =
    "toolSearch" in ai
      ? { type: "file", mediaType, data: { type: "data", data } }
      : { type: "image-data", data, mediaType };
  return part as OutputPart;
}

export function modelOutput(result: ToolResult, api: ApiTraits): ToolResultPart["output"] {
  if (result.isError) {
    const text = modelText(result);
    return { type: "error-text", value: api.flagsErrors ? text : `Error: ${text}` };
  }
  const parts = modelContent(result);
  if (!api.takesImages || parts.every(({ type }) => type === "text"))
    return { type: "text", value: contentText(parts) };
  return {
    type: "content",
    value: parts.map((part) => (part.type === "text" ? part : imagePart(part.data, part.mimeType))),
  };
}

/** What the SDK's Anthropic provider turns into references to the tools that a search found. */
export function anthropicOutput(result: ToolResult, api: ApiTraits): ToolResultPart["output"] {
  if (result.foundTools?.provider !== "anthropic") return modelOutput(result, api);
  return {
    type: "content",
    value: result.foundTools.tools.map(({ name }) => ({
      type: "custom",
      providerOptions: { anthropic: { type: "tool-reference", toolName: name } },
    })),
  };
}

/** What the SDK's OpenAI provider turns into a `tool_search_output`. */
export function openaiSearchOutput({ foundTools }: ToolResult): ToolResultPart["output"] {
  const tools = (foundTools?.tools ?? []).map(({ name, description, inputSchema }) => ({
    type: "function",
    name,
    description,
    parameters: inputSchema as JSONValue,
    strict: false,
    defer_loading: true,
  }));
  return { type: "json", value: { tools } };
}
