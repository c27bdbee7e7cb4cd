import { type McpServerConfig, SaddleryError } from "@saddlery/contracts";
import { verifyServer } from "@saddlery/mcp-client-pool";
import type { HostOptions } from "./types.js";

/** Connects once to a server that is not configured yet, under all the limits that the host puts on its servers. */
export async function verifyAsHost(
  { workspace, pool, poolOptions = {}, adaptServers }: HostOptions,
  name: string,
  config: McpServerConfig,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  if (pool)
    throw new SaddleryError("usage", "This host was given its pool, so it cannot try out another server.");
  const adapted = adaptServers ? adaptServers({ [name]: config })[name] : config;
  if (!adapted) throw new SaddleryError("server-unavailable", `This host does not run the server "${name}".`);
  // The server is only being tested and does not belong to the host, so drop the status and login callbacks.
  const { onStatus: _onStatus, onLogin: _onLogin, cacheDir: _cacheDir, ...limits } = poolOptions;
  return verifyServer(name, adapted, { workspace, ...limits, signal });
}
