import { type Diagnostic } from "@saddlery/contracts";
import { type StoreTarget } from "./settings.js";
import { type Approval } from "./trust.js";
export type Mode = "manual" | "auto";
export interface Settings {
    convention?: string;
    skillDirs?: string[];
    agentDirs?: string[];
    mandatorySkills?: string[];
    inlineSkills?: {
        name: string;
        content: string;
        description?: string;
    }[];
    aliases?: Record<string, string>;
    permissions?: {
        allow?: string[];
        ask?: string[];
        deny?: string[];
    };
    automation?: {
        models?: Mode;
        skills?: Mode;
        mcpServers?: Mode;
    };
    model?: string;
    models?: string[];
    baseUrl?: string;
}
export interface LoadedSettings {
    user: Settings;
    project: Settings;
    requests: {
        name: string;
        detail: string;
        approval: Approval;
    }[];
    diagnostics: Diagnostic[];
}
export declare function loadSettings({ workspace, store, trustProject, }: Omit<StoreTarget, "scope"> & {
    trustProject?: boolean;
}): Promise<LoadedSettings>;
export declare function updateSettings(target: StoreTarget, change: (current: Settings) => Settings): Promise<void>;
