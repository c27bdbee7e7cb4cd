import { type Diagnostic, type McpServerConfig, type Workspace } from "@saddlery/contracts";
import { type Approval } from "@saddlery/workspace";
import type { ConfigFormat } from "./format.js";
import { type ClientName } from "./formats/index.js";
import type { SecretStore } from "./secrets.js";
export interface LoadOptions {
    workspace: Workspace;
    clients?: readonly (ClientName | ConfigFormat)[];
    scope?: "project" | "user";
    secretStore?: SecretStore;
    maxBytes?: number;
}
export interface ServerEntry {
    name: string;
    config: McpServerConfig;
    client: string;
    scope: "project" | "user";
    path: string;
    folder?: string;
    enabled: boolean;
    approved: boolean;
    shadows: ServerEntry[];
    reveal(): McpServerConfig;
    approval(): Approval;
    unknownKeys(): string[];
}
export declare function loadServers(options: LoadOptions): Promise<{
    servers: ServerEntry[];
    diagnostics: Diagnostic[];
}>;
export declare function inFolder(config: McpServerConfig, folder: string | undefined): McpServerConfig;
export declare function runnableServers(servers: readonly ServerEntry[], options?: {
    trustProject?: boolean;
}): Record<string, McpServerConfig>;
