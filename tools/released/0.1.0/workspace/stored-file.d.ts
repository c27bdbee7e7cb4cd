export type StoredData = Record<string, unknown>;
export declare function checkVersion(path: string, data: StoredData): void;
export declare function readStoredFile(path: string): StoredData;
export declare function editStoredFile(path: string, change: (data: StoredData) => StoredData | Promise<StoredData>): Promise<void>;
