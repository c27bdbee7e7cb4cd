import type { AssembleOptions, Prompt } from "@saddlery/agents-md";
import type { CallContext, Diagnostic, ListOptions, SubagentRequest, SubagentRunner, TemplateContext, TemplateRenderer, Tool, ToolResult, ToolSource, Workspace } from "@saddlery/contracts";
import type { Pool, PoolOptions } from "@saddlery/mcp-client-pool";
import type { LoadOptions, ServerEntry } from "@saddlery/mcp-config";
import type { Role, RoleSource, SelectionStore, SelectOptions } from "@saddlery/roles";
import type { Catalog, InlineSkill, SkillSource } from "@saddlery/skills-core";
import type { ConventionOptions } from "@saddlery/skills-fs";
import type { SkillSession, SkillSessionOptions } from "@saddlery/skills-session";
import type { Policy, Registry, RegistryOptions } from "@saddlery/tool-registry";
import type { Settings, StoreTarget } from "@saddlery/workspace";
export interface HostOptions extends Settings, Pick<RegistryOptions, "tools" | "consent" | "middleware"> {
    workspace: Workspace;
    inlineSkills?: InlineSkill[];
    store?: StoreTarget["store"];
    trustProject?: boolean;
    watch?: boolean;
    clients?: LoadOptions["clients"];
    adaptServers?(servers: PoolOptions["servers"]): PoolOptions["servers"];
    offerSkills?: "tool" | "prompt";
    invariants?: string[];
    skillSources?: SkillSource[];
    roleSources?: RoleSource[];
    toolSources?: ToolSource[];
    selector?: SelectOptions["selector"];
    askSelection?: SelectOptions["ask"];
    selectionStore?: SelectionStore;
    runner?(open: (request: SubagentRequest) => Promise<Session>): SubagentRunner;
    catalog?: Catalog;
    pool?: Pool;
    policy?: Policy;
    renderer?: TemplateRenderer;
    discoveryOptions?: ConventionOptions;
    poolOptions?: Partial<PoolOptions>;
    promptOptions?: AssembleOptions;
    skillOptions?: Partial<SkillSessionOptions>;
    templateContext?: TemplateContext;
}
export interface SessionOptions {
    role?: string | Role;
    skills?: string[];
    flow?: string;
    task?: string;
    model?: string;
    signal?: AbortSignal;
}
export interface Configuration {
    role?: Role;
    model?: string;
    skills?: string[];
    servers?: string[];
}
export interface Notice extends Diagnostic {
    configuration?: Configuration;
}
export interface Session extends Pick<Catalog, "addSkill" | "removeSkill" | "skillNames">, Pick<SkillSession, "beginTurn" | "endTurn" | "pruneHistory"> {
    readonly configuration: Configuration;
    readonly registry: Registry;
    readonly skills: SkillSession;
    systemPrompt(): Promise<string>;
    instructions(): Prompt;
    tools(options?: ListOptions): Promise<Tool[]>;
    tool(name: string, input: unknown, context?: CallContext): Promise<ToolResult>;
    onFileTouched(path: string): Promise<string>;
    notices(): Notice[];
    subscribe(onNotice: (notice: Notice) => void): () => void;
    close(): void;
}
export interface Host {
    readonly catalog: Catalog;
    readonly pool: Pool;
    readonly policy: Policy;
    servers(): ServerEntry[];
    diagnostics(): Diagnostic[];
    settings(): Settings;
    roles(): Promise<{
        roles: Role[];
        diagnostics: Diagnostic[];
    }>;
    createSession(options?: SessionOptions): Promise<Session>;
    refresh(): Promise<void>;
    close(): Promise<void>;
}
