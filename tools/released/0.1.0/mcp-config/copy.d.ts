import type { ConfigTarget, EditOptions, EditResult } from "./types.js";
export interface CopyOptions extends EditOptions {
    names?: readonly string[];
    replace?: boolean;
}
export declare function copyServers(from: ConfigTarget, to: ConfigTarget, options?: CopyOptions): Promise<EditResult & {
    copied: string[];
}>;
