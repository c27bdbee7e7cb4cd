import type { McpServerConfig, Workspace } from "@saddlery/contracts";
export type ConfigData = Record<string, unknown>;
export interface ConfigLocation {
    scope: "project" | "user";
    path: string;
    takesNew?: boolean;
    folder?: string;
    keys?: string[];
    hasSecrets?: boolean;
}
export interface FormatContext {
    workspace: Workspace;
    location: ConfigLocation;
    secrets: Record<string, string>;
    lose(what: string): void;
    toolNames?: string[];
}
export interface FoundServer {
    name: string;
    stored: unknown;
    decode(lose: FormatContext["lose"]): McpServerConfig;
    unknownKeys?: string[];
}
export interface ServerSwitch {
    path: string;
    keys: string[];
    kind: "enabled" | "disabled" | "deny-list" | "allow-list";
    note?: string;
}
export interface ConfigFormat {
    name: string;
    locate(workspace: Workspace): ConfigLocation[];
    read(data: ConfigData, context: FormatContext): FoundServer[];
    write(data: ConfigData, name: string, config: McpServerConfig | undefined, context: FormatContext): void;
    switches?(name: string, data: ConfigData, context: FormatContext): ServerSwitch[];
}
