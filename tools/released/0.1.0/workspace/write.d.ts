import { type LockOptions } from "./lock.js";
export interface WriteOptions {
    mode?: number;
    newFileMode?: number;
}
export declare function writeAtomically(path: string, content: string | Uint8Array, options?: WriteOptions): void;
export declare function editFile(path: string, change: (text: string | undefined) => string | undefined | Promise<string | undefined>, options?: WriteOptions & LockOptions & {
    maxBytes?: number;
}): Promise<boolean>;
