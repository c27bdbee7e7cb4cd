export declare function parseRows(text: string): Record<string, string>;
export declare function parseArgumentLines(text: string): string[];
