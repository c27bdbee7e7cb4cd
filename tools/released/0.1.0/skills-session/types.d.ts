import type { Diagnostic, Ranker, SubagentRunner, TemplateContext, TemplateRenderer, ToolGrants, ToolSource } from "@saddlery/contracts";
import type { Catalog, CatalogSkill, SubagentType } from "@saddlery/skills-core";
import type { Listing } from "./listing.js";
export interface SkillSessionOptions {
    catalog: Catalog;
    renderer?: TemplateRenderer;
    templateContext?: TemplateContext | (() => TemplateContext | undefined | Promise<TemplateContext | undefined>);
    runner?: SubagentRunner;
    ranker?: Ranker;
    pinned?: readonly string[];
    toolName?: string;
    maxListingTokens?: number;
    depth?: number;
    maxDepth?: number;
    projectDir?: string;
    sessionId?: string;
    enforceActiveSkillToolRestrictions?: boolean;
    preApprove?(skill: CatalogSkill): boolean;
    unavailable?(skill: CatalogSkill): string | undefined;
    stateless?: boolean;
    state?: SkillSessionState;
}
export interface ActivateOptions {
    args?: string;
    by?: "model" | "user" | "host";
    signal?: AbortSignal;
}
export interface Activation {
    name: string;
    kind: "inline" | "fork" | "repeat";
    text: string;
}
export interface Turn {
    text: string;
    activation?: Activation;
}
export interface SkillSessionState {
    version: 1;
    turn: number;
    active: {
        name: string;
        args: string;
    }[];
    pinned: string[];
}
export interface SkillSession extends ToolSource {
    diagnostics(): Diagnostic[];
    subscribe(onChange: () => void): () => void;
    listing(): Listing;
    promptSection(): Listing;
    pinnedPrompt(): Promise<string>;
    commands(): CatalogSkill[];
    subagentTypes(): SubagentType[];
    search(query: string, options?: {
        limit?: number;
        signal?: AbortSignal;
    }): Promise<CatalogSkill[]>;
    activate(name: string, options?: ActivateOptions): Promise<Activation>;
    readFile(name: string, path: string): Promise<Uint8Array>;
    beginTurn(input: string, options?: {
        signal?: AbortSignal;
    }): Promise<Turn>;
    endTurn(): void;
    active(): CatalogSkill[];
    grants(): ToolGrants;
    pruneHistory<Message>(messages: readonly Message[]): Message[];
    reinject(): Promise<string>;
    saveState(): SkillSessionState;
}
