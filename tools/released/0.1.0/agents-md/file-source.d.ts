import { type Workspace } from "@saddlery/contracts";
import { type Preset, type PresetName } from "./presets.js";
import type { InstructionSource } from "./types.js";
export interface FileSourceOptions {
    workspace: Workspace;
    preset?: PresetName;
    project?: boolean;
    ancestors?: boolean;
    allowOutside?(path: string): boolean | Promise<boolean>;
    maxFileBytes?: number;
    maxImportDepth?: number;
}
export declare function presetOf({ workspace, preset }: FileSourceOptions): Preset;
export declare function instructionFiles(options: FileSourceOptions): InstructionSource;
