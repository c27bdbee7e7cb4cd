export type McpTransport = "stdio" | "http" | "sse";
export interface McpOAuthConfig {
    clientId?: string;
    clientSecret?: string;
    scope?: string;
    grant?: "authorization_code" | "client_credentials" | "jwt_bearer";
    assertion?: string;
    identityProvider?: {
        tokenEndpoint: string;
        clientId: string;
    };
    callbackPort?: number;
    privateKey?: string;
    signingAlgorithm?: string;
    clientMetadataUrl?: string;
}
export interface McpServerConfig {
    transport?: McpTransport;
    command?: string;
    args?: string[];
    env?: Record<string, string>;
    cwd?: string;
    url?: string;
    headers?: Record<string, string>;
    oauth?: McpOAuthConfig;
    required?: boolean;
    startupTimeoutMs?: number;
    timeoutMs?: number;
    totalTimeoutMs?: number;
    includeTools?: string[];
    excludeTools?: string[];
    protocol?: "legacy" | "modern";
}
