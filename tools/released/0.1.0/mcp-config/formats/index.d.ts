import type { ConfigFormat } from "../format.js";
export declare const clientNames: readonly [
    "saddlery",
    "claude-code",
    "cursor",
    "vscode",
    "codex",
    "opencode",
    "gemini",
    "seshat",
    "a-society",
    "claude-desktop"
];
export type ClientName = (typeof clientNames)[number];
export declare function formatOf(client?: ClientName | ConfigFormat): ConfigFormat;
