import type { Workspace } from "@saddlery/contracts";
export declare function currentWorkspace(overrides?: Partial<Workspace>): Workspace;
export interface Project {
    root: string;
    folders: string[];
    hasGit: boolean;
}
export declare function findProject(workspace: Workspace): Project;
export interface UserFolders {
    xdgConfig: string;
    config: string;
    state: string;
    cache: string;
}
export declare function userFolders({ home, env }: Workspace): UserFolders;
