import type { CatalogSkill } from "./skill.js";
export interface SubagentType {
    name: string;
    description: string;
    model?: string;
    allowedTools?: string[];
    disallowedTools?: string[];
    maxTurns: number;
    systemPrompt(): Promise<string>;
}
export declare function subagentType(skill: CatalogSkill): SubagentType;
