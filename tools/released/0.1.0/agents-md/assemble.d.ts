import { type Workspace } from "@saddlery/contracts";
import { type FileSourceOptions } from "./file-source.js";
import { type RenderOptions } from "./render.js";
import type { InstructionSource, Prompt } from "./types.js";
export interface AssembleOptions extends Omit<FileSourceOptions, "workspace">, Omit<RenderOptions, "instructions"> {
    workspace?: Workspace;
    sources?: InstructionSource[];
    signal?: AbortSignal;
}
export interface AssembledPrompt extends Prompt {
    withTurn(turn?: string): Prompt;
    onFileTouched(path: string): Promise<Prompt>;
}
export declare function assemblePrompt(options?: AssembleOptions): Promise<AssembledPrompt>;
