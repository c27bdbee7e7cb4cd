import { type Workspace } from "@saddlery/contracts";
export interface StoreTarget {
    workspace: Workspace;
    store?: "saddlery" | "a-society";
    scope?: "project" | "user";
}
export declare function storeFolder({ workspace, store, scope }: StoreTarget): string;
export declare function settingsPath(target: StoreTarget): string;
