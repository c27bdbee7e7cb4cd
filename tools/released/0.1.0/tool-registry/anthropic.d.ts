import { type JsonSchema, type Tool, type ToolResult, type ToolRouter } from "@saddlery/contracts";
import { type Converted } from "./adapt-schema.js";
type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp";
export interface AnthropicTool {
    name: string;
    description: string;
    input_schema: JsonSchema & {
        type: "object";
    };
}
export interface AnthropicResult {
    type: "tool_result";
    tool_use_id: string;
    is_error?: boolean;
    content: ({
        type: "text";
        text: string;
    } | {
        type: "image";
        source: {
            type: "base64";
            media_type: ImageType;
            data: string;
        };
    })[];
}
export declare function anthropicTools(source: ToolRouter | readonly Tool[]): Promise<Converted<AnthropicTool>>;
export declare function anthropicResult({ callId, result }: {
    callId: string;
    result: ToolResult;
}): AnthropicResult;
export {};
