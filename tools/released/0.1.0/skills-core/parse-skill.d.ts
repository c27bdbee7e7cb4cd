import type { Diagnostic } from "@saddlery/contracts";
import type { Skill } from "./skill.js";
export type SkillRules = "lenient" | "kebab-case" | "standard";
export interface ParseSkillOptions {
    path?: string;
    name?: string;
    rules?: SkillRules;
    maxHeaderBytes?: number;
}
export interface ParsedSkill {
    skill?: Skill;
    diagnostics: Diagnostic[];
}
export declare function parseSkill(text: string, options?: ParseSkillOptions): Promise<ParsedSkill>;
