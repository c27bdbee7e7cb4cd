import type { Tool, ToolResult } from "@saddlery/contracts";
import { type Bridge, contentText, unflaggedContent } from "@saddlery/contracts/harness";
import type { Approvals } from "./approvals.js";
import type { FunctionTool } from "./types.js";

/**
 * A text label to send with each image. A tool cannot tell which API its model uses, and with Chat Completions the SDK
 * silently drops images.
 */
const labelOf = (mimeType: string): string =>
  `[image: ${mimeType}. If it is not shown, this API takes no images in a tool's result]`;

function outputOf(result: ToolResult, takesImages: boolean): unknown {
  const parts = unflaggedContent(result);
  if (!takesImages || parts.every(({ type }) => type === "text")) return contentText(parts);
  return parts.flatMap((part): object[] =>
    part.type === "text"
      ? [part]
      : [
          { type: "text", text: labelOf(part.mimeType) },
          { type: "image", image: `data:${part.mimeType};base64,${part.data}` },
        ],
  );
}

/** Converts one of our tools to an SDK function tool. `afterCall` runs before the model gets the result. */
export function functionTool(
  { name, description, inputSchema }: Tool,
  bridge: Bridge,
  {
    takesImages,
    approvals,
    afterCall,
  }: { takesImages: boolean; approvals: Approvals; afterCall(): Promise<void> },
): FunctionTool {
  return {
    type: "function",
    name,
    description,
    parameters: inputSchema,
    strict: false,
    async needsApproval(_context, input, callId) {
      const { decision } = await bridge.check(name, input);
      if (decision === "ask") approvals.noteQuestion(name, callId);
      return decision === "ask";
    },
    async invoke(context, input, details) {
      const result = await bridge.call(name, input, {
        callId: details?.toolCall?.callId,
        signal: details?.signal,
        approved: approvals.covers(context, input, details),
      });
      await afterCall();
      return outputOf(result, takesImages);
    },
  };
}
