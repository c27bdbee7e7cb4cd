import { type JsonSchema, type Tool, type ToolResult, type ToolRouter } from "@saddlery/contracts";
import { type Converted } from "./adapt-schema.js";
export interface ChatTool {
    type: "function";
    function: {
        name: string;
        description: string;
        parameters: JsonSchema;
    };
}
export type ChatMessage = {
    role: "tool";
    tool_call_id: string;
    content: string;
} | {
    role: "user";
    content: ({
        type: "text";
        text: string;
    } | {
        type: "image_url";
        image_url: {
            url: string;
        };
    })[];
};
export interface ResponsesTool {
    type: "function";
    name: string;
    description: string;
    parameters: JsonSchema;
    strict: false;
}
export interface ResponsesResult {
    type: "function_call_output";
    call_id: string;
    output: ({
        type: "input_text";
        text: string;
    } | {
        type: "input_image";
        image_url: string;
    })[];
}
export declare function chatTools(source: ToolRouter | readonly Tool[]): Promise<Converted<ChatTool>>;
export declare function chatResults(calls: {
    callId: string;
    result: ToolResult;
}[]): ChatMessage[];
export declare function responsesTools(source: ToolRouter | readonly Tool[]): Promise<Converted<ResponsesTool>>;
export declare function responsesResult({ callId, result }: {
    callId: string;
    result: ToolResult;
}): ResponsesResult;
