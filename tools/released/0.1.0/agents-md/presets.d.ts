import type { Workspace } from "@saddlery/contracts";
export declare const presetNames: readonly [
    "all",
    "seepient",
    "mew",
    "codex",
    "claude",
    "gemini",
    "opencode"
];
export type PresetName = (typeof presetNames)[number];
export type Layout = string[][];
export interface Preset {
    global: string[];
    globalRules?: string[];
    layouts: Layout[];
    rules?: string[];
    importDepth: number;
    isLazy: boolean;
    ancestors?: boolean;
    maxBytes?: number;
}
export declare function presetsFor(workspace: Workspace): Record<PresetName, Preset>;
