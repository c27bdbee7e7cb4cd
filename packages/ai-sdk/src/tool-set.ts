import {
  type ListOptions,
  modelContent,
  modelText,
  type Tool,
  type ToolResult,
  type ToolRouter,
} from "@saddlery/contracts";
import * as ai from "ai";
import { dynamicTool, type JSONSchema7, jsonSchema, type ToolResultPart, type ToolSet } from "ai";

type OutputPart = Extract<ToolResultPart["output"], { type: "content" }>["value"][number];

/** Major 7, which is the first to have `toolSearch`, warns about the only form that major 6 knows. */
function imagePart(data: string, mediaType: string): OutputPart {
  const part: unknown =
    "toolSearch" in ai
      ? { type: "file", mediaType, data: { type: "data", data } }
      : { type: "image-data", data, mediaType };
  return part as OutputPart;
}

function modelOutput(result: ToolResult): ToolResultPart["output"] {
  const parts = modelContent(result);
  if (result.isError || parts.every(({ type }) => type === "text"))
    return { type: result.isError ? "error-text" : "text", value: modelText(result) };
  return {
    type: "content",
    value: parts.map((part) => (part.type === "text" ? part : imagePart(part.data, part.mimeType))),
  };
}

/**
 * A registry's tools for `generateText` and `streamText`. Every call goes through the registry. The object
 * is brought up to date after each call, so that the next step has the tools that a search found.
 * The default provider is `openai`, whose limits the others accept too.
 */
export async function toolSet(registry: ToolRouter, options: ListOptions = {}): Promise<ToolSet> {
  const tools: ToolSet = {};
  const adapt = ({ name, description, inputSchema }: Tool): ToolSet[string] =>
    dynamicTool({
      description,
      inputSchema: jsonSchema(inputSchema as JSONSchema7),
      async execute(input, { toolCallId, abortSignal }) {
        const result = await registry.call(name, input, { callId: toolCallId, signal: abortSignal });
        // The call has run, so its result must not be lost to a listing that fails.
        await update().catch(() => {});
        return result;
      },
      toModelOutput: ({ output }) => modelOutput(output as ToolResult),
    });
  async function update(): Promise<void> {
    const listed = await registry.list({ provider: "openai", ...options });
    const names = new Set(listed.map(({ name }) => name));
    for (const name of Object.keys(tools)) {
      // The SDK looks a tool up again to format its result, so one that has left is hidden, not deleted.
      Object.defineProperty(tools, name, { enumerable: names.has(name) });
    }
    for (const tool of listed)
      Object.defineProperty(tools, tool.name, {
        value: adapt(tool),
        enumerable: true,
        configurable: true,
        writable: true,
      });
  }
  await update();
  return tools;
}
