import { type Diagnostic, type Ranker, type SearchDocument, type SearchHit } from "@saddlery/contracts";
export interface IndexOptions {
    ranker?: Ranker;
    onDiagnostic?(diagnostic: Diagnostic): void;
}
export interface SearchIndex {
    search(query: string, options?: {
        limit?: number;
        signal?: AbortSignal;
    }): Promise<SearchHit[]>;
}
export declare function createIndex(input: readonly SearchDocument[], options?: IndexOptions): SearchIndex;
