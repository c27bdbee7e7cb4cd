export type StoredLogin = Record<string, unknown>;
export interface TokenStore {
    name: string;
    get(key: string): Promise<StoredLogin | undefined>;
    update(key: string, change: (current: StoredLogin | undefined) => Promise<StoredLogin>): Promise<void>;
}
export declare function fileTokenStore(folder: string): TokenStore;
