import {
  type JsonSchema,
  type ModelContent,
  modelContent,
  type Tool,
  type ToolResult,
  type ToolRouter,
} from "@saddlery/contracts";
import { convert } from "./providers/convert.js";
import type { Converted } from "./schema/adapt-schema.js";

export { type CacheableRequest, type CacheMark, withCacheMarks } from "./providers/anthropic-cache.js";

type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp";

/** A tool of the Messages API. */
export interface AnthropicTool {
  name: string;
  description: string;
  input_schema: JsonSchema & { type: "object" };
  /** Under `toolSearch: "anthropic"`: the model gets the tool once a search has found it. */
  defer_loading?: true;
}

/** A `tool_result` block. */
export interface AnthropicResult {
  type: "tool_result";
  tool_use_id: string;
  is_error?: boolean;
  content: (
    | { type: "text"; text: string }
    | { type: "image"; source: { type: "base64"; media_type: ImageType; data: string } }
  )[];
}

/** A `tool_result` block that makes Anthropic load the tools that a search found. */
export interface AnthropicSearchResult {
  type: "tool_result";
  tool_use_id: string;
  content: { type: "tool_reference"; tool_name: string }[];
}

/** Tools for the Messages API. */
export function anthropicTools(source: ToolRouter | readonly Tool[]): Promise<Converted<AnthropicTool>> {
  return convert(source, "anthropic", ({ name, description, inputSchema, deferLoading }) => ({
    name,
    description,
    input_schema: { ...inputSchema, type: "object" },
    ...(deferLoading && { defer_loading: true }),
  }));
}

/** Replaces images with text notes, since Anthropic accepts only text in a failed result. */
function withoutImages(parts: ModelContent[]): ModelContent[] {
  return parts.map((part) =>
    part.type === "text"
      ? part
      : { type: "text", text: `[image: ${part.mimeType}, not shown, because the call failed]` },
  );
}

/** The block for one call's result, to go in the next user message. */
export function anthropicResult({ callId, result }: { callId: string; result: ToolResult }): AnthropicResult {
  const parts = modelContent(result);
  return {
    type: "tool_result",
    tool_use_id: callId,
    ...(result.isError && { is_error: true }),
    content: (result.isError ? withoutImages(parts) : parts).map((part) =>
      part.type === "text"
        ? part
        : {
            type: "image",
            source: { type: "base64", media_type: part.mimeType as ImageType, data: part.data },
          },
    ),
  };
}

/**
 * Use this instead of `anthropicResult` under `toolSearch: "anthropic"`. A search result becomes references to the
 * tools that it found. Any other result is converted as by `anthropicResult`.
 */
export function anthropicNativeResult(call: {
  callId: string;
  result: ToolResult;
}): AnthropicResult | AnthropicSearchResult {
  const found = call.result.foundTools;
  if (found?.provider !== "anthropic") return anthropicResult(call);
  return {
    type: "tool_result",
    tool_use_id: call.callId,
    content: found.tools.map(({ name }) => ({ type: "tool_reference", tool_name: name })),
  };
}
