// Never run. It compiles only while our shapes fit the vendors' own types.
import type Anthropic from "@anthropic-ai/sdk";
import type { FunctionDeclaration, Part } from "@google/genai";
import { toolSet } from "@saddlery/ai-sdk";
import type { ToolResult } from "@saddlery/contracts";
import type { Registry } from "@saddlery/tool-registry";
import {
  anthropicNativeResult,
  anthropicResult,
  anthropicTools,
  type CacheMark,
  withCacheMarks,
} from "@saddlery/tool-registry/anthropic";
import { geminiResult, geminiTools } from "@saddlery/tool-registry/gemini";
import {
  chatResults,
  chatTools,
  responsesNativeTools,
  responsesResult,
  responsesSearchResult,
  responsesTools,
} from "@saddlery/tool-registry/openai";
import type { ToolSet } from "ai";
import type OpenAI from "openai";

declare const registry: Registry;
declare const result: ToolResult;

(await chatTools(registry)).tools satisfies OpenAI.ChatCompletionTool[];
chatResults([{ callId: "1", result }]) satisfies OpenAI.ChatCompletionMessageParam[];
(await responsesTools(registry)).tools satisfies OpenAI.Responses.Tool[];
responsesResult({ callId: "1", result }) satisfies OpenAI.Responses.ResponseInputItem;
(await anthropicTools(registry)).tools satisfies Anthropic.Tool[];
anthropicResult({ callId: "1", result }) satisfies Anthropic.ToolResultBlockParam;
(await geminiTools(registry)).tools satisfies FunctionDeclaration[];
geminiResult({ callId: "1", name: "a", result }) satisfies Part;
(await toolSet(registry)) satisfies ToolSet;

(await responsesNativeTools(registry)).tools satisfies OpenAI.Responses.Tool[];
responsesSearchResult({ callId: "1", result }) satisfies OpenAI.Responses.ResponseInputItem;
anthropicNativeResult({ callId: "1", result }) satisfies Anthropic.ToolResultBlockParam;

declare const request: Anthropic.MessageCreateParamsNonStreaming;
declare const mark: CacheMark;
declare const client: Anthropic;
withCacheMarks(request, { ttl: "1h" }) satisfies Anthropic.MessageCreateParamsNonStreaming;
mark satisfies Anthropic.MessageCreateParams["cache_control"] & Anthropic.Tool["cache_control"];
await client.messages.create(
  withCacheMarks({
    model: "m",
    max_tokens: 1,
    system: "text",
    tools: (await anthropicTools(registry)).tools,
    messages: request.messages,
  }),
);
// A field that the vendor does not know would pass `satisfies`, since it is optional.
"defer_loading" satisfies keyof Anthropic.Tool & keyof OpenAI.Responses.FunctionTool;
