// Never run. It compiles only while our shapes fit the vendors' own types.
import type Anthropic from "@anthropic-ai/sdk";
import type { FunctionDeclaration, Part } from "@google/genai";
import { toolSet } from "@saddlery/ai-sdk";
import type { ToolResult } from "@saddlery/contracts";
import type { Registry } from "@saddlery/tool-registry";
import { anthropicResult, anthropicTools } from "@saddlery/tool-registry/anthropic";
import { geminiResult, geminiTools } from "@saddlery/tool-registry/gemini";
import { chatResults, chatTools, responsesResult, responsesTools } from "@saddlery/tool-registry/openai";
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
