import type { Skill } from "./skill.js";
export declare function filterByPaths<T extends Skill>(skills: readonly T[], files: readonly string[], options?: {
    root?: string;
}): Promise<T[]>;
