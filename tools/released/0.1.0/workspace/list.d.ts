export declare function filesBelow(folder: string, name: RegExp, maxDepth?: number): string[];
