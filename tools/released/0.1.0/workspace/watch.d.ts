import { type Diagnostic } from "@saddlery/contracts";
export interface WatchOptions {
    discover(onFolder: (path: string) => void): void;
    isRelevant?(path: string, event: "rename" | "change"): boolean;
    onChange(): void;
    onFault?(fault: Diagnostic): void;
}
export declare function watchFolders({ discover, isRelevant, onChange, onFault, }: WatchOptions): () => void;
