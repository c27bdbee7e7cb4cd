import type { Tool } from "./tool.js";
export declare function estimateTokens(text: string): number;
export declare function estimateToolTokens({ name, description, inputSchema }: Omit<Tool, "call">): number;
