import type { SkillRules, SkillScope, SkillSource } from "@saddlery/skills-core";
export interface SkillLimits {
    maxFileBytes?: number;
    maxHeaderBytes?: number;
    maxDepth?: number;
    maxEntries?: number;
}
export interface SkillDirectoryOptions extends SkillLimits {
    name?: string;
    scope?: SkillScope;
    convention?: string;
    owner?: string;
    rules?: SkillRules;
    flat?: boolean;
    confined?: boolean;
    laterWins?: boolean;
    exclude?: string[];
    watch?: boolean;
}
export interface LocationOptions extends SkillDirectoryOptions {
    project?: string;
    nested?: string[];
    placeAliases?: boolean;
}
export declare function locationSource(path: string, options: LocationOptions): SkillSource;
export declare function skillDirectory(path: string, options?: SkillDirectoryOptions): SkillSource;
