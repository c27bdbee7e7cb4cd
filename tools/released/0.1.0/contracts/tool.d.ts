import type { Diagnostic } from "./diagnostic.js";
export type JsonSchema = {
    [keyword: string]: unknown;
};
export type Content = {
    type: "text";
    text: string;
} | {
    type: "image";
    data: string;
    mimeType: string;
} | {
    type: "audio";
    data: string;
    mimeType: string;
} | {
    type: "resource_link";
    uri: string;
    name: string;
    description?: string;
    mimeType?: string;
} | {
    type: "resource";
    resource: {
        uri: string;
        mimeType?: string;
        text?: string;
        blob?: string;
    };
};
export interface ToolResult {
    content: Content[];
    isError?: boolean;
    structuredContent?: unknown;
}
export interface ToolAnnotations {
    title?: string;
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
}
export interface ToolProgress {
    progress: number;
    total?: number;
    message?: string;
}
export interface CallContext {
    signal?: AbortSignal;
    callId?: string;
    onProgress?(progress: ToolProgress): void;
}
export interface ToolOrigin {
    server: string;
    tool: string;
}
export interface Tool {
    name: string;
    description: string;
    inputSchema: JsonSchema;
    origin?: ToolOrigin;
    annotations?: ToolAnnotations;
    normalizeInput?(input: unknown): unknown;
    validateInput?(input: unknown): Promise<Validation>;
    call(input: unknown, context?: CallContext): Promise<ToolResult>;
}
export interface ToolSource {
    name: string;
    tools(): Promise<Tool[]>;
    diagnostics?(): Diagnostic[];
    subscribe?(onChange: () => void): () => void;
}
export interface ToolGrants {
    allow?: string[];
    deny?: string[];
    only?: string[];
}
export type Validation = {
    value: unknown;
} | {
    issues: string[];
};
export type Provider = "openai" | "anthropic" | "gemini";
export interface ListOptions {
    provider?: Provider;
    maxTools?: number;
}
export interface ToolRouter {
    list(options?: ListOptions): Promise<Tool[]>;
    call(name: string, input: unknown, context?: CallContext): Promise<ToolResult>;
}
