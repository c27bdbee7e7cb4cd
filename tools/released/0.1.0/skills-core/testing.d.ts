import type { SkillSource } from "./skill.js";
export interface SkillFixture {
    name: string;
    description: string;
    body: string;
    text: string;
}
export interface SkillSourceHarness {
    create(skills: SkillFixture[]): SkillSource | Promise<SkillSource>;
    update?(skills: SkillFixture[]): unknown;
    parsesText?: boolean;
}
export interface ConformanceCase {
    name: string;
    run(): Promise<void>;
}
export declare function skillSourceConformance({ create, update, parsesText, }: SkillSourceHarness): ConformanceCase[];
