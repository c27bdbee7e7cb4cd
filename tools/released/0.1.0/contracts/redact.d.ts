import type { McpServerConfig } from "./mcp.js";
export declare const REDACTED = "[redacted]";
export declare function redactServer(config: McpServerConfig): McpServerConfig;
export declare function serverSecrets(config: McpServerConfig): string[];
export declare function redactText(text: string, secrets?: readonly string[]): string;
export declare function redactValue(value: unknown): unknown;
