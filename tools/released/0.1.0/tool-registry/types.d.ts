import type { CallContext, Diagnostic, ListOptions, Ranker, Tool, ToolGrants, ToolResult, ToolRouter, ToolSource, Workspace } from "@saddlery/contracts";
import type { Policy } from "./policy-types.js";
export interface ConsentRequest {
    kind: "tool" | "mcp-tool";
    name: string;
    server?: string;
    tool?: string;
    preview: string;
    command?: string;
    reason: string;
    rule?: string;
}
export type ConsentAnswer = "allow-once" | "allow-session" | "deny";
export interface Consent {
    name: string;
    ask(request: ConsentRequest, options: {
        signal?: AbortSignal;
    }): ConsentAnswer | Promise<ConsentAnswer>;
}
export interface ToolCall {
    tool: Tool;
    input: unknown;
    context: CallContext;
}
export type Middleware = (call: ToolCall, next: (input?: unknown) => Promise<ToolResult>) => Promise<ToolResult>;
export interface RegistryOptions {
    sources?: ToolSource[];
    tools?: Tool[];
    policy?: Policy;
    consent?: Consent;
    grants?(): ToolGrants;
    middleware?: Middleware[];
    workspace?: Workspace;
    maxResultTokens?: number;
    defer?(tool: Tool): boolean;
    ranker?: Ranker;
}
export interface RegistryViewOptions {
    allowedTools?: readonly string[];
    disallowedTools?: readonly string[];
}
export interface Registry extends ToolRouter {
    list(options?: ListOptions): Promise<Tool[]>;
    call(name: string, input: unknown, context?: CallContext): Promise<ToolResult>;
    view(options: RegistryViewOptions): Registry;
    diagnostics(): Diagnostic[];
    subscribe(onChange: () => void): () => void;
    close(): void;
}
