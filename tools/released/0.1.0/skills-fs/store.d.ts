import { type Diagnostic } from "@saddlery/contracts";
import { type StoreTarget } from "@saddlery/workspace";
export interface ImportOptions {
    replace?: boolean;
    maxFiles?: number;
    maxBytes?: number;
    signal?: AbortSignal;
}
export declare function skillStorePath(target: StoreTarget): string;
export declare function importSkill(target: StoreTarget, source: string, options?: ImportOptions): Promise<{
    name: string;
    path: string;
    diagnostics: Diagnostic[];
}>;
export declare function deleteSkill(target: StoreTarget, name: string): Promise<string>;
