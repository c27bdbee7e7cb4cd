export declare function systemCode(error: unknown): string | undefined;
export type TextEncoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
export declare function detectEncoding(bytes: Uint8Array): TextEncoding;
export declare function decodeText(bytes: Uint8Array): string;
export declare function readBytes(path: string, options?: {
    maxBytes?: number;
}): Uint8Array | undefined;
export declare function readText(path: string, options?: {
    maxBytes?: number;
}): string | undefined;
