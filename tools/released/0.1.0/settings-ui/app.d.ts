import { type Workspace } from "@saddlery/contracts";
import { type ConfigTarget } from "@saddlery/mcp-config";
import { type FetchHandler } from "./local.js";
export interface SettingsPageOptions {
    workspace: Workspace;
    client?: ConfigTarget["client"];
    scope?: ConfigTarget["scope"];
    basePath?: string;
    hostnames?: string[];
}
export interface SettingsPage {
    fetch: FetchHandler;
    token: string;
    close(): Promise<void>;
}
export declare function createSettingsPage(options: SettingsPageOptions): Promise<SettingsPage>;
