import { type JsonSchema, type Tool, type ToolResult, type ToolRouter } from "@saddlery/contracts";
import { type Converted } from "./adapt-schema.js";
export interface GeminiTool {
    name: string;
    description: string;
    parametersJsonSchema: JsonSchema;
}
export interface GeminiResult {
    functionResponse: {
        id?: string;
        name: string;
        response: {
            output: string;
        } | {
            error: string;
        };
        parts?: {
            inlineData: {
                mimeType: string;
                data: string;
            };
        }[];
    };
}
export declare function geminiTools(source: ToolRouter | readonly Tool[]): Promise<Converted<GeminiTool>>;
export declare function geminiResult({ callId, name, result, }: {
    callId?: string;
    name: string;
    result: ToolResult;
}): GeminiResult;
