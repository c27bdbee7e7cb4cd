export interface LockOptions {
    lockTimeoutMs?: number;
    signal?: AbortSignal;
}
export declare function withLock<T>(path: string, work: () => Promise<T>, options?: LockOptions): Promise<T>;
