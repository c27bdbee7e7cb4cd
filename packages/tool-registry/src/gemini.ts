import {
  type JsonSchema,
  type ModelContent,
  modelContent,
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
    /** Never set, since Gemini 2.5 refuses it. `geminiResults` sends images beside the response. */
    parts?: { inlineData: { mimeType: string; data: string } }[];
  };
}

/** A part that holds an image. */
export interface GeminiImage {
  inlineData: { mimeType: string; data: string };
}

const GIF_NOTE = "[image: image/gif, not shown, because Gemini takes no GIF]";

function geminiContent(result: ToolResult): ModelContent[] {
  return modelContent(result).map((part) =>
    part.type === "image" && part.mimeType === "image/gif" ? { type: "text", text: GIF_NOTE } : part,
  );
}

/** Tools for `functionDeclarations`. */
export function geminiTools(source: ToolRouter | readonly Tool[]): Promise<Converted<GeminiTool>> {
  return convert(source, "gemini", ({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: inputSchema,
  }));
}

/** The part for one call's result, with a note in place of each image. `geminiResults` sends the images too. */
export function geminiResult({
  callId,
  name,
  result,
}: {
  callId?: string;
  name: string;
  result: ToolResult;
}): GeminiResult {
  const text = geminiContent(result)
    .map((part) => (part.type === "text" ? part.text : `[${part.mimeType}]`))
    .join("\n");
  return {
    functionResponse: {
      ...(callId && { id: callId }),
      name,
      response: result.isError ? { error: text } : { output: text },
    },
  };
}

/** The parts of the user message that answers all the calls of one turn: their responses, then their images. */
export function geminiResults(
  calls: { callId?: string; name: string; result: ToolResult }[],
): (GeminiResult | GeminiImage)[] {
  const images = calls
    .flatMap(({ result }) => geminiContent(result))
    .filter((part) => part.type === "image")
    .map(({ mimeType, data }) => ({ inlineData: { mimeType, data } }));
  return [...calls.map(geminiResult), ...images];
}
