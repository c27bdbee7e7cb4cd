import type { Skill, SkillFields, SkillSource } from "./skill.js";
export interface InlineSkill extends SkillFields {
    name: string;
    content: string;
    description?: string;
}
export declare function toSkill({ name, content, description, ...fields }: InlineSkill): Skill;
export declare function inlineSkills(skills: InlineSkill[], options?: Pick<Partial<SkillSource>, "name" | "scope" | "convention">): SkillSource;
