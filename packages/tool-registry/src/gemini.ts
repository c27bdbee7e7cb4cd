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
    /** The images, from `geminiResult`. Only Gemini 3 and later take them here. */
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

interface GeminiCall {
  callId?: string;
  name: string;
  result: ToolResult;
}

/** Splits a result into a text-only response and its images. */
function split({ callId, name, result }: GeminiCall): { response: GeminiResult; images: GeminiImage[] } {
  const content = geminiContent(result);
  const text = content.map((part) => (part.type === "text" ? part.text : `[${part.mimeType}]`)).join("\n");
  const functionResponse = {
    ...(callId && { id: callId }),
    name,
    response: result.isError ? { error: text } : { output: text },
  };
  const images = content
    .filter((part) => part.type === "image")
    .map(({ mimeType, data }) => ({ inlineData: { mimeType, data } }));
  return { response: { functionResponse }, images };
}

/**
 * The parts of the user message that answers all the calls of one turn: their responses, then their images.
 * Every Gemini model takes this form.
 */
export function geminiResults(
  calls: { callId?: string; name: string; result: ToolResult }[],
): (GeminiResult | GeminiImage)[] {
  const results = calls.map(split);
  return [...results.map(({ response }) => response), ...results.flatMap(({ images }) => images)];
}

/**
 * Converts one call's result to one part, with its images nested inside. Gemini 2.5 refuses nested images, so prefer
 * `geminiResults`.
 */
export function geminiResult(call: { callId?: string; name: string; result: ToolResult }): GeminiResult {
  const { response, images } = split(call);
  return images.length > 0 ? { functionResponse: { ...response.functionResponse, parts: images } } : response;
}
