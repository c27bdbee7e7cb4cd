import type { Diagnostic } from "@saddlery/contracts";
import type { Header, HeaderValue } from "@saddlery/frontmatter";
export interface SkillArgument {
    name: string;
    description?: string;
    default?: string;
}
export interface SkillShell {
    before?: string[];
    after?: string[];
    onError?: string[];
    onComplete?: string[];
    program?: string;
}
export interface SkillFields {
    whenToUse?: string;
    triggers?: string[];
    tags?: string[];
    arguments?: SkillArgument[];
    argumentHint?: string;
    allowedTools?: string[];
    disallowedTools?: string[];
    model?: string;
    effort?: string;
    context?: "inline" | "fork";
    agent?: string;
    background?: boolean;
    shell?: SkillShell;
    hooks?: HeaderValue;
    userInvocable?: boolean;
    disableModelInvocation?: boolean;
    paths?: string[];
    template?: boolean;
    mcpServers?: string[];
    kind?: "instruction" | "tool" | "persona";
    license?: string;
    compatibility?: string;
    version?: string;
    author?: string;
    metadata?: Header;
    extra?: Header;
}
export interface Skill extends SkillFields {
    name: string;
    description: string;
    path?: string;
    folder?: string;
    identity?: string;
    aliases?: string[];
    bodyLine?: number;
    body(): Promise<string>;
    files?(): Promise<string[]>;
    readFile?(path: string): Promise<Uint8Array>;
}
export type SkillScope = "inline" | "host" | "managed" | "project" | "user" | "bundled" | "custom";
export interface SkillOrigin {
    source: string;
    scope: SkillScope;
    convention?: string;
    owner?: string;
}
export interface CatalogSkill extends Skill {
    origin: SkillOrigin;
}
export interface RefusedSkill {
    name: string;
    path?: string;
    reason: string;
}
export interface LoadedSkills {
    skills: Skill[];
    diagnostics?: Diagnostic[];
    refused?: RefusedSkill[];
}
export interface SkillSource {
    name: string;
    scope?: SkillScope;
    convention?: string;
    owner?: string;
    load(options?: {
        signal?: AbortSignal;
    }): Promise<LoadedSkills>;
    subscribe?(onChange: () => void): () => void;
}
