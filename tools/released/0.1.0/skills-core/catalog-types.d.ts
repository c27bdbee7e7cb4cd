import type { Diagnostic } from "@saddlery/contracts";
import type { InlineSkill } from "./inline.js";
import type { CatalogSkill, RefusedSkill, SkillSource } from "./skill.js";
export interface CatalogOptions {
    sources: SkillSource[];
    timeoutMs?: number;
    signal?: AbortSignal;
}
export interface CatalogViewOptions {
    allow?: readonly string[];
    convention?: string;
}
export interface Catalog {
    list(): readonly CatalogSkill[];
    get(name: string): CatalogSkill | undefined;
    shadowed(name: string): CatalogSkill[];
    isWithheld(name: string): boolean;
    readonly refused: readonly RefusedSkill[];
    readonly diagnostics: readonly Diagnostic[];
    refresh(options?: {
        signal?: AbortSignal;
    }): Promise<void>;
    subscribe(onChange: () => void): () => void;
    registerAlias(alias: string, target: string): void;
    addSkill(skill: InlineSkill): void;
    removeSkill(name: string): boolean;
    skillNames(): string[];
    view(options?: CatalogViewOptions): Catalog;
    close(): void;
}
