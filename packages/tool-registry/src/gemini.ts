import {
  type JsonSchema,
  modelContent,
  modelText,
  type Tool,
  type ToolResult,
  type ToolRouter,
} from "@saddlery/contracts";
import type { Converted } from "./adapt-schema.js";
import { convert } from "./convert.js";

/** A function declaration. */
export interface GeminiTool {
  name: string;
  description: string;
  parametersJsonSchema: JsonSchema;
}

/** A part that holds a function's response. */
export interface GeminiResult {
  functionResponse: {
    id?: string;
    name: string;
    response: { output: string } | { error: string };
    parts?: { inlineData: { mimeType: string; data: string } }[];
  };
}

/** Tools for `functionDeclarations`. */
export function geminiTools(source: ToolRouter | readonly Tool[]): Promise<Converted<GeminiTool>> {
  return convert(source, "gemini", ({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: inputSchema,
  }));
}

/** The part for one call's result. */
export function geminiResult({
  callId,
  name,
  result,
}: {
  callId?: string;
  name: string;
  result: ToolResult;
}): GeminiResult {
  const text = modelText(result);
  const parts = modelContent(result).flatMap((part) =>
    part.type === "image" ? { inlineData: { mimeType: part.mimeType, data: part.data } } : [],
  );
  return {
    functionResponse: {
      ...(callId && { id: callId }),
      name,
      response: result.isError ? { error: text } : { output: text },
      ...(parts.length > 0 && { parts }),
    },
  };
}
