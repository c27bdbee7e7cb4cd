// Never run. It compiles only while a turn's results fit Gemini's own types.
import type { Content } from "@google/genai";
import type { ToolResult } from "@saddlery/contracts";
import { geminiResults } from "@saddlery/tool-registry/gemini";

declare const result: ToolResult;

({ role: "user", parts: geminiResults([{ callId: "1", name: "a", result }]) }) satisfies Content;
