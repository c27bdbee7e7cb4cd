import type { Workspace } from "@saddlery/contracts";
export declare function realPath(path: string): string;
export declare function isInside(folder: string, path: string): boolean;
export declare function expandPath(path: string, workspace: Workspace, base?: string): string;
export declare function folderFromEnv(workspace: Workspace, variable: string): string | undefined;
