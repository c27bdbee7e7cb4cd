// Reads what a harness sent to a model, in the same shape for each provider's API.
import { isRecord } from "@saddlery/contracts";

/** Anthropic's Messages, OpenAI's Chat Completions and Responses, and Gemini's generateContent. */
export type ModelApi = "anthropic" | "chat" | "responses" | "gemini";

/** A tool's result as the model gets it. */
export interface SentResult {
  callId: string;
  text: string;
  /** Whether the result is flagged as an error. Only Anthropic's API has such a flag. */
  isError: boolean;
}

/** One request, as the model sees it. */
export interface ModelRequest {
  api: ModelApi;
  body: Record<string, unknown>;
  /** Every text in the request, the tools' descriptions included. The data of images is not. */
  text: string;
  /** `namespace` is how Codex groups a server's tools. */
  tools: { name: string; namespace?: string }[];
  results: SentResult[];
  /** The base64 data of the parts that are images. */
  images: string[];
}

type Node = Record<string, unknown>;

/** Every object in a value, outermost first. */
function nodesIn(value: unknown): Node[] {
  if (Array.isArray(value)) return value.flatMap(nodesIn);
  return isRecord(value) ? [value, ...Object.values(value).flatMap(nodesIn)] : [];
}

function imageData(part: Node): string | undefined {
  const holder = part.type === "image" ? part.source : part.inlineData;
  if (isRecord(holder)) return String(holder.data);
  if (part.type !== "image_url" && part.type !== "input_image") return undefined;
  const url = isRecord(part.image_url) ? part.image_url.url : part.image_url;
  return String(url).replace(/^data:[^,]*,/, "");
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isRecord(value) || imageData(value) !== undefined) return [];
  const { type: _type, cache_control: _cacheControl, ...fields } = value;
  return Object.values(fields).flatMap(textsIn);
}

function resultOf(node: Node): SentResult[] {
  const result = (callId: unknown, content: unknown): SentResult[] => [
    { callId: String(callId), text: textsIn(content).join("\n"), isError: node.is_error === true },
  ];
  if (node.type === "tool_result") return result(node.tool_use_id, node.content);
  if (node.role === "tool") return result(node.tool_call_id, node.content);
  if (node.type === "function_call_output") return result(node.call_id, node.output);
  if (isRecord(node.functionResponse))
    return result(node.functionResponse.id, node.functionResponse.response);
  return [];
}

function toolsIn(list: unknown, namespace?: string): ModelRequest["tools"] {
  return (Array.isArray(list) ? list : []).filter(isRecord).flatMap((tool) => {
    if (tool.functionDeclarations) return toolsIn(tool.functionDeclarations);
    if (tool.type === "namespace") return toolsIn(tool.tools, String(tool.name));
    const name = isRecord(tool.function) ? tool.function.name : (tool.name ?? tool.type);
    return [{ name: String(name), ...(namespace && { namespace }) }];
  });
}

/** The API that a URL's path belongs to, if it is one that asks a model for an answer. */
export function apiOf(path: string): ModelApi | undefined {
  if (path.endsWith("/messages")) return "anthropic";
  if (path.endsWith("/chat/completions")) return "chat";
  if (path.endsWith("/responses")) return "responses";
  return /generateContent$/i.test(path) ? "gemini" : undefined;
}

export function readRequest(api: ModelApi, body: Record<string, unknown>): ModelRequest {
  const parts = nodesIn(body.messages ?? body.input ?? body.contents);
  return {
    api,
    body,
    text: textsIn(body).join("\n"),
    tools: toolsIn(body.tools),
    results: parts.flatMap(resultOf),
    images: parts.flatMap((part) => imageData(part) ?? []),
  };
}
