import { type Diagnostic, type Workspace } from "@saddlery/contracts";
import { type Catalog } from "@saddlery/skills-core";
import type { Role, RoleSource } from "./role.js";
export interface LoadRolesOptions {
    workspace: Workspace;
    sources?: RoleSource[];
    agentDirs?: string[];
    catalog?: Catalog;
}
export declare function loadRoles({ workspace, sources, agentDirs, catalog, }: LoadRolesOptions): Promise<{
    roles: Role[];
    diagnostics: Diagnostic[];
}>;
export declare function loadProjectVars(workspace: Workspace): Promise<Record<string, string>>;
