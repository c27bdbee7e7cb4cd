import { abortable, type McpServerConfig, SaddleryError } from "@saddlery/contracts";
import { createPool } from "./pool.js";
import type { PoolOptions } from "./types.js";

/**
 * Connects to a server once and returns its tool names, or rejects with the reason why it failed. You can pass this
 * function as the `verify` option of a config edit.
 */
export async function verifyServer(
  name: string,
  config: McpServerConfig,
  options: Omit<PoolOptions, "servers" | "cacheDir"> & { signal?: AbortSignal } = {},
): Promise<string[]> {
  options.signal?.throwIfAborted();
  // `cacheMaxAgeMs: 0` forces a real connection, even if the workspace's store has a cached list.
  const pool = createPool({ ...options, cacheMaxAgeMs: 0, servers: { [name]: config } });
  try {
    await abortable(pool.settled(), options.signal);
    const failure = pool.diagnostics().find(({ severity }) => severity === "error");
    if (failure) throw new SaddleryError(failure.code, failure.message);
    return (await pool.tools()).flatMap(({ origin }) => origin?.tool ?? []);
  } finally {
    await pool.close();
  }
}
