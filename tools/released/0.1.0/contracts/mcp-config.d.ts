import type { McpServerConfig, McpTransport } from "./mcp.js";
export declare function transportOf(config: McpServerConfig): McpTransport;
export declare function serverConfigFault(config: McpServerConfig): string | undefined;
