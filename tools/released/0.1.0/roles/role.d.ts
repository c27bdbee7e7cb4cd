import type { Diagnostic } from "@saddlery/contracts";
import type { SkillScope } from "@saddlery/skills-core";
export interface Role {
    name: string;
    description?: string;
    prompt?: string;
    template?: boolean;
    model?: string;
    allowedTools?: string[];
    disallowedTools?: string[];
    skills?: string[];
    servers?: string[];
    maxTurns?: number;
    path?: string;
    scope?: SkillScope;
    limitedBy?: Role[];
}
export interface RoleSource {
    name: string;
    load(): Promise<{
        roles: Role[];
        diagnostics?: Diagnostic[];
    }>;
}
