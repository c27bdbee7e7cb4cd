export interface Workspace {
    cwd: string;
    home: string;
    env: Record<string, string | undefined>;
    platform?: string;
}
