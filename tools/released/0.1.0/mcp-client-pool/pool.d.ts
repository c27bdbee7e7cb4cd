import type { Pool, PoolOptions } from "./types.js";
export declare function createPool(options: PoolOptions): Pool;
