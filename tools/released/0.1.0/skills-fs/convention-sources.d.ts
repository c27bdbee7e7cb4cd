import { type Workspace } from "@saddlery/contracts";
import { type SkillSource } from "@saddlery/skills-core";
import { type Approval } from "@saddlery/workspace";
import type { ConventionOptions } from "./conventions/convention.js";
export declare const conventionNames: readonly [
    "all",
    "seshat",
    "seepient",
    "a-society",
    "mew",
    "a3s",
    "claude",
    "codex",
    "gemini",
    "opencode"
];
export type ConventionName = (typeof conventionNames)[number];
export declare function conventionSources(name: ConventionName, workspace: Workspace, options?: ConventionOptions): Promise<SkillSource[]>;
export declare function requestedSkillFolders(workspace: Workspace): {
    path: string;
    approval: Approval;
}[];
