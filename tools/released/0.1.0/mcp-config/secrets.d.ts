export interface SecretStore {
    name: string;
    read(settingsPath: string): Promise<Record<string, string>>;
    write(settingsPath: string, changes: Record<string, string | undefined>): Promise<void>;
}
export declare function fileSecretStore(): SecretStore;
