import type { Diagnostic } from "@saddlery/contracts";
export type Layer = "invariants" | "global" | "repository" | "turn";
export interface Instruction {
    layer: "global" | "repository";
    text: string;
    path: string;
    label?: string;
    governs?: string;
}
export interface ManifestEntry {
    path: string;
    layer: Instruction["layer"];
    status: "loaded" | "cut" | "shadowed" | "duplicate" | "refused" | "waiting";
    reason?: string;
    bytes: number;
    tokens: number;
    droppedBytes?: number;
}
export interface LoadedInstructions {
    instructions: Instruction[];
    skipped?: ManifestEntry[];
    diagnostics?: Diagnostic[];
    forPath?(path: string): Promise<LoadedInstructions>;
}
export interface InstructionSource {
    name: string;
    load(options?: {
        signal?: AbortSignal;
    }): Promise<LoadedInstructions>;
}
export interface Section {
    layer: Layer | "preamble";
    path?: string;
    text: string;
}
export interface Prompt {
    text: string;
    sections: Section[];
    files: ManifestEntry[];
    diagnostics: Diagnostic[];
}
