import { type McpServerConfig } from "@saddlery/contracts";
import { type Saving } from "./save.js";
import type { AddOptions, ConfigTarget, EditOptions, EditResult, WriteOptions } from "./types.js";
export type ServerPatch = McpServerConfig;
export declare function addition(target: ConfigTarget, name: string, config: McpServerConfig, replace?: boolean): Omit<Saving, "approval">;
export declare function addServer(target: ConfigTarget, name: string, config: McpServerConfig, options?: AddOptions): Promise<EditResult>;
export declare function updateServer(target: ConfigTarget, name: string, patch: ServerPatch, options?: WriteOptions): Promise<EditResult>;
export declare function removeServer(target: ConfigTarget, name: string, options?: EditOptions): Promise<EditResult>;
export declare function setServerEnabled(target: ConfigTarget, name: string, enabled: boolean, options?: EditOptions): Promise<EditResult>;
