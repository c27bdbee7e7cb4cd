export declare function compareText(a: string, b: string): number;
export declare function escapeAttribute(text: string): string;
export declare function isRecord(value: unknown): value is Record<string, unknown>;
export declare function matchesWildcard(pattern: string, text: string): boolean;
