import {
  type JsonSchema,
  modelContent,
  type Tool,
  type ToolResult,
  type ToolRouter,
} from "@saddlery/contracts";
import type { Converted } from "./adapt-schema.js";
import { convert } from "./convert.js";

type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp";

/** A tool of the Messages API. */
export interface AnthropicTool {
  name: string;
  description: string;
  input_schema: JsonSchema & { type: "object" };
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

/** Tools for the Messages API. */
export function anthropicTools(source: ToolRouter | readonly Tool[]): Promise<Converted<AnthropicTool>> {
  return convert(source, "anthropic", ({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: { ...inputSchema, type: "object" },
  }));
}

/** The block for one call's result, to go in the next user message. */
export function anthropicResult({ callId, result }: { callId: string; result: ToolResult }): AnthropicResult {
  return {
    type: "tool_result",
    tool_use_id: callId,
    ...(result.isError && { is_error: true }),
    content: modelContent(result).map((part) =>
      part.type === "text"
        ? part
        : {
            type: "image",
            source: { type: "base64", media_type: part.mimeType as ImageType, data: part.data },
          },
    ),
  };
}
