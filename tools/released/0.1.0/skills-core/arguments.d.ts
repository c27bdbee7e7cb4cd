import type { Skill } from "./skill.js";
export interface SubstitutionOptions {
    projectDir?: string;
    sessionId?: string;
    transform?(body: string): Promise<string>;
}
export declare function substitute(skill: Skill, body: string, input: string, options?: SubstitutionOptions): Promise<string>;
