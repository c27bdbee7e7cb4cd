import type { CallContext, McpServerConfig } from "@saddlery/contracts";
import { createPool, type FullPool, type PoolOptions } from "@saddlery/mcp-client-pool";
import { onTestFinished } from "vitest";
import { type Sandbox, sandbox, textOf } from "./files.js";

export interface TestPool {
  pool: FullPool;
  /** The text of a call to a tool, by `<server>__<tool>`. */
  call(name: string, input?: unknown, context?: CallContext): Promise<string>;
  names(): Promise<string[]>;
}

/** A pool in a sandbox, closed when the test ends. It waits for slow starts, as on a busy machine. */
export function openPool(
  servers: Record<string, McpServerConfig>,
  options: Partial<PoolOptions> = {},
  box: Sandbox = sandbox(),
): TestPool {
  const pool = createPool({ servers, workspace: box.workspace, graceMs: 30_000, ...options });
  onTestFinished(pool.close);
  return {
    pool,
    names: async () => (await pool.tools()).map(({ name }) => name.slice("mcp__".length)),
    async call(name, input = {}, context = {}) {
      const tool = (await pool.tools()).find((item) => item.name === `mcp__${name}`);
      if (!tool) throw new Error(`No tool ${name}: ${JSON.stringify(pool.status())}`);
      return textOf(await tool.call(input, context));
    },
  };
}
