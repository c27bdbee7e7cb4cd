import type { SkillSession, SkillSessionOptions } from "./types.js";
export declare function createSkillSession(options: SkillSessionOptions): SkillSession;
