import type { Content, ToolResult } from "./tool.js";
export declare function textResult(text: string): ToolResult;
export declare function errorResult(text: string): ToolResult;
export type ModelContent = Extract<Content, {
    type: "text" | "image";
}>;
export declare function modelContent(result: ToolResult): ModelContent[];
export declare function modelText(result: ToolResult): string;
