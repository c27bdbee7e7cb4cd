import type { Diagnostic, JsonSchema, McpServerConfig, McpTransport, ToolSource, Workspace } from "@saddlery/contracts";
import type { TokenStore } from "./token-store.js";
export interface ServerStatus {
    name: string;
    state: "idle" | "cached" | "starting" | "ready" | "failed" | "needs-login" | "closed";
    transport: McpTransport;
    protocol?: "legacy" | "modern";
    toolCount: number;
    pid?: number;
    error?: string;
    stderr?: string;
}
export interface Elicitation {
    server: string;
    message: string;
    requestedSchema: JsonSchema;
}
export interface ElicitationAnswer {
    action: "accept" | "decline" | "cancel";
    content?: Record<string, string | number | boolean | string[]>;
}
export type OpenLogin = (request: {
    server: string;
    url: string;
}) => unknown;
export interface PoolOptions {
    servers: Record<string, McpServerConfig>;
    workspace?: Workspace;
    cacheDir?: string;
    cacheMaxAgeMs?: number;
    graceMs?: number;
    lazy?: boolean;
    idleMs?: number;
    maxMessageBytes?: number;
    unfitNames?: "shorten" | "skip";
    roots?: string[];
    handleSignals?: boolean;
    tokenStore?: TokenStore;
    onLogin?: OpenLogin;
    onElicit?(question: Elicitation): ElicitationAnswer | Promise<ElicitationAnswer>;
    onStatus?(status: ServerStatus): void;
}
export interface PoolView extends ToolSource {
    diagnostics(): Diagnostic[];
    subscribe(onChange: () => void): () => void;
    status(): ServerStatus[];
    instructions(): {
        server: string;
        text: string;
    }[];
    settled(): Promise<void>;
}
export interface Pool extends PoolView {
    view(servers: readonly string[]): PoolView;
    reload(servers: Record<string, McpServerConfig>): Promise<void>;
    login(server: string, open: OpenLogin): Promise<void>;
    close(): Promise<void>;
}
