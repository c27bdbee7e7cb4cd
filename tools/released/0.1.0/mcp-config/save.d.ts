import { type McpServerConfig } from "@saddlery/contracts";
import type { ConfigLocation, FoundServer } from "./format.js";
import type { ConfigTarget, EditResult, WriteOptions } from "./types.js";
export declare const STDIO_FIELDS: readonly [
    "command",
    "args",
    "env",
    "cwd"
];
export declare const REMOTE_FIELDS: readonly [
    "url",
    "headers",
    "oauth"
];
export interface Saving {
    target: ConfigTarget;
    location: ConfigLocation;
    name: string;
    configFor(existing: FoundServer | undefined): McpServerConfig;
    approval: "grant" | "inherit" | "withhold";
}
export declare function save({ target, location, name, configFor, approval }: Saving, options: WriteOptions): Promise<EditResult>;
