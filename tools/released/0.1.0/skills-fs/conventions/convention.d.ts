import type { Diagnostic, Workspace } from "@saddlery/contracts";
import type { InlineSkill, SkillScope, SkillSource } from "@saddlery/skills-core";
import type { Project, UserFolders } from "@saddlery/workspace";
import type { LocationOptions, SkillLimits } from "../directory.js";
export interface ConventionOptions extends SkillLimits {
    inline?: InlineSkill[];
    dirs?: string[];
    bundled?: (string | SkillSource)[];
    runtimeRoot?: string;
    agentSkillDirs?: string[];
    configFile?: string;
    builtinSkills?: boolean;
    systemRoot?: string;
    watch?: boolean;
}
export interface Location extends LocationOptions {
    path: string;
    scope: SkillScope;
}
export interface Places extends Project {
    workspace: Workspace;
    home: string;
    user: UserFolders;
    system: string;
    options: ConventionOptions;
    report(diagnostic: Diagnostic): void;
}
export interface Convention {
    reading?: LocationOptions;
    locations(places: Places): Location[] | Promise<Location[]>;
}
export declare function skillsIn(scope: SkillScope, owner: string, ...folder: string[]): Location;
export declare function dotFolders(scope: SkillScope, folders: string[], tools: string[]): Location[];
