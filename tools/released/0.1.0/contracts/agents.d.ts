import type { Diagnostic } from "./diagnostic.js";
export interface TemplateContext {
    supportsVision?: boolean;
    personaName?: string;
    subagentName?: string;
    skillName?: string;
    modelId?: string;
    providerId?: string;
    modelVariant?: string;
    sessionId?: string;
    cwd?: string;
    currentDate?: string;
    tools?: string[];
    deniedTools?: string[];
    skills?: string[];
    mcpServers?: string[];
    availableSubagents?: {
        name: string;
        description: string;
    }[];
    projectVars?: Record<string, string>;
    variables?: Record<string, unknown>;
}
export interface TemplateRenderer {
    name: string;
    render(template: string, context: TemplateContext, options?: {
        path?: string;
        signal?: AbortSignal;
    }): Promise<{
        text: string;
        diagnostics: Diagnostic[];
    }>;
}
export interface SubagentRequest {
    name: string;
    systemPrompt?: string;
    task: string;
    model?: string;
    allowedTools?: string[];
    disallowedTools?: string[];
    maxTurns: number;
    depth: number;
    signal?: AbortSignal;
}
export interface SubagentRunner {
    name: string;
    run(request: SubagentRequest): Promise<{
        text: string;
    }>;
}
export interface SearchDocument {
    id: string;
    name: string;
    description: string;
    keywords?: readonly string[];
}
export interface SearchHit {
    id: string;
    score: number;
}
export interface Ranker {
    name: string;
    rank(query: string, documents: readonly SearchDocument[], options: {
        limit: number;
        signal?: AbortSignal;
    }): Promise<SearchHit[]>;
}
export type Dimension = "models" | "skills" | "servers";
export interface Candidate {
    name: string;
    description: string;
}
export type Selection = Partial<Record<Dimension, string[]>>;
export interface SelectionRequest {
    role: Candidate;
    task?: string;
    candidates: Partial<Record<Dimension, Candidate[]>>;
}
export interface Selector {
    name: string;
    select(request: SelectionRequest, options: {
        correction?: {
            reply: string;
            problem: string;
        };
        signal?: AbortSignal;
    }): Promise<Selection | string>;
}
