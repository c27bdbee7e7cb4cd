import { type Selection, type Workspace } from "@saddlery/contracts";
export interface SelectionStore {
    name: string;
    get(flow: string, role: string): Promise<Selection>;
    set(flow: string, role: string, selection: Selection): Promise<void>;
}
export declare function fileSelectionStore(workspace: Workspace): SelectionStore;
