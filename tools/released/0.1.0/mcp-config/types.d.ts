import type { Diagnostic, McpServerConfig, Workspace } from "@saddlery/contracts";
import type { ConfigFormat } from "./format.js";
import type { ClientName } from "./formats/index.js";
import type { SecretStore } from "./secrets.js";
export interface ConfigTarget {
    client?: ClientName | ConfigFormat;
    scope: "project" | "user";
    workspace: Workspace;
    secretStore?: SecretStore;
}
export interface EditOptions {
    dryRun?: boolean;
    maxBytes?: number;
    signal?: AbortSignal;
}
export interface WriteOptions extends EditOptions {
    verify?(name: string, config: McpServerConfig): Promise<unknown>;
    allowLoss?: boolean;
}
export interface AddOptions extends WriteOptions {
    replace?: boolean;
}
export interface EditResult {
    paths: string[];
    diff: string;
    diagnostics: Diagnostic[];
}
