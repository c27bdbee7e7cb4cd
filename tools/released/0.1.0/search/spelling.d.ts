export declare function editDistance(a: string, b: string, limit: number): number;
export declare function nameKey(name: string): string;
export declare function nearestNames(name: string, names: readonly string[], limit?: number): string[];
