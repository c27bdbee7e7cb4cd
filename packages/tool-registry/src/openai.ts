import {
  type JsonSchema,
  type ModelContent,
  modelContent,
  modelText,
  type Tool,
  type ToolResult,
  type ToolRouter,
} from "@saddlery/contracts";
import type { Converted } from "./adapt-schema.js";
import { convert } from "./convert.js";

/** A tool of Chat Completions. */
export interface ChatTool {
  type: "function";
  function: { name: string; description: string; parameters: JsonSchema };
}

/** A message of Chat Completions that carries results. */
export type ChatMessage =
  | { role: "tool"; tool_call_id: string; content: string }
  | {
      role: "user";
      content: ({ type: "text"; text: string } | { type: "image_url"; image_url: { url: string } })[];
    };

/** A tool of the Responses API. */
export interface ResponsesTool {
  type: "function";
  name: string;
  description: string;
  parameters: JsonSchema;
  strict: false;
}

/** A result in the Responses API. */
export interface ResponsesResult {
  type: "function_call_output";
  call_id: string;
  output: ({ type: "input_text"; text: string } | { type: "input_image"; image_url: string })[];
}

const dataUrl = ({ mimeType, data }: Extract<ModelContent, { type: "image" }>): string =>
  `data:${mimeType};base64,${data}`;

/** Tools for Chat Completions. */
export function chatTools(source: ToolRouter | readonly Tool[]): Promise<Converted<ChatTool>> {
  return convert(source, "openai", ({ name, description, inputSchema }) => ({
    type: "function",
    function: { name, description, parameters: inputSchema },
  }));
}

/** The messages for all the calls of one turn. A tool message cannot hold an image, so images follow in a user message. */
export function chatResults(calls: { callId: string; result: ToolResult }[]): ChatMessage[] {
  const messages = calls.map(
    ({ callId, result }): ChatMessage => ({
      role: "tool",
      tool_call_id: callId,
      content: `${result.isError ? "Error: " : ""}${modelText(result)}`,
    }),
  );
  const images = calls
    .flatMap(({ result }) => modelContent(result))
    .flatMap((part) =>
      part.type === "image" ? { type: "image_url" as const, image_url: { url: dataUrl(part) } } : [],
    );
  return images.length > 0
    ? [
        ...messages,
        {
          role: "user",
          content: [{ type: "text", text: "The images of the tool results above:" }, ...images],
        },
      ]
    : messages;
}

/** Tools for the Responses API. */
export function responsesTools(source: ToolRouter | readonly Tool[]): Promise<Converted<ResponsesTool>> {
  return convert(source, "openai", ({ name, description, inputSchema }) => ({
    type: "function",
    name,
    description,
    parameters: inputSchema,
    strict: false,
  }));
}

/** The input item for one call's result. */
export function responsesResult({ callId, result }: { callId: string; result: ToolResult }): ResponsesResult {
  const parts: ModelContent[] = [
    ...(result.isError ? [{ type: "text" as const, text: "Error:" }] : []),
    ...modelContent(result),
  ];
  return {
    type: "function_call_output",
    call_id: callId,
    output: parts.map((part) =>
      part.type === "text"
        ? { type: "input_text", text: part.text }
        : { type: "input_image", image_url: dataUrl(part) },
    ),
  };
}
