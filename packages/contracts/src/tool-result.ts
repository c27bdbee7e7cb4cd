import type { ToolResult } from "./tool.js";

/** A successful result of one text. */
export function textResult(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}

/** A failure for the model to read. */
export function errorResult(text: string): ToolResult {
  return { ...textResult(text), isError: true };
}
