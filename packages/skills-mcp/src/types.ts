import type { ServerSkills } from "@saddlery/contracts";

/** The part of a pool that the skill source uses. The result of `createPool` satisfies it. */
export interface SkillPool {
  skills(): ServerSkills[];
  request(
    server: string,
    method: string,
    params: Record<string, unknown>,
    context: { signal?: AbortSignal },
  ): Promise<Record<string, unknown>>;
  /** Starts the servers, and waits for those that start within the pool's grace period. */
  tools(): Promise<unknown>;
  status(): { name: string; error?: string }[];
  view(servers: string[]): { settled(): Promise<void> };
  subscribe(onChange: () => void): () => void;
}

/** How servers' skills are loaded. */
export interface McpSkillOptions {
  /**
   * Whether loading starts the servers and waits for them. With `false`, a server's skills come from the pool's cache,
   * or appear once something else has started it. Default: true.
   */
  startServers?: boolean;
  /** A skill with more files is refused. Default: 512. */
  maxFiles?: number;
  /** A skill with more bytes in total is refused. Default: 16 MiB. */
  maxBytes?: number;
}
