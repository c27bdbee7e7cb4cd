import { type Diagnostic, type Dimension, type Selection, type SelectionRequest, type Selector } from "@saddlery/contracts";
import type { Mode } from "@saddlery/workspace";
import type { SelectionStore } from "./selection-store.js";
export interface SelectOptions extends SelectionRequest {
    flow: string;
    modes: Partial<Record<Dimension, Mode>>;
    store: SelectionStore;
    selector?: Selector;
    ask?(request: SelectionRequest): Selection | undefined | Promise<Selection | undefined>;
    signal?: AbortSignal;
}
export declare function selectForRole(options: SelectOptions): Promise<{
    selection: Selection;
    diagnostics: Diagnostic[];
}>;
