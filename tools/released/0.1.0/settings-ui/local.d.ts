export type FetchHandler = (request: Request) => Promise<Response>;
export declare const newToken: () => string;
export declare function refusalOf(request: Request, token: string, hostnames?: readonly string[]): Response | undefined;
export interface LocalServer {
    origin: string;
    token: string;
    close(): void;
}
export declare function serveLocally(handler: FetchHandler, options?: {
    port?: number;
    token?: string;
}): Promise<LocalServer>;
