import { type McpServerConfig } from "@saddlery/contracts";
import type { PoolOptions } from "./types.js";
export declare function verifyServer(name: string, config: McpServerConfig, options?: Omit<PoolOptions, "servers" | "cacheDir">): Promise<string[]>;
