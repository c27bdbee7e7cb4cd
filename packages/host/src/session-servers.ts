import { callSafely, type ToolSource } from "@saddlery/contracts";
import type { Pool, PoolView } from "@saddlery/mcp-client-pool";
import type { Catalog, CatalogSkill } from "@saddlery/skills-core";

/** The servers of one session, which come and go with its skills. */
export interface SessionServers {
  source: ToolSource;
  view(): PoolView;
  /** Why a skill cannot be used, if a server that it needs is not to be had. */
  unavailable(skill: CatalogSkill): string | undefined;
  /** Tells the registry if the servers have changed. */
  sync(): void;
}

function needed(skills: readonly CatalogSkill[]): Set<string> {
  const servers = new Set<string>();
  for (const { mcpServers } of skills) {
    for (const name of mcpServers ?? []) servers.add(name);
  }
  return servers;
}

/** A server that skills name is offered only while one of them is active, unless the role itself names it. */
export function sessionServers(
  pool: Pool,
  catalog: Catalog,
  chosen: string[] | undefined,
  active: () => CatalogSkill[],
): SessionServers {
  const listeners = new Set<() => void>();
  const permitted = (): string[] =>
    pool.status().flatMap(({ name }) => (chosen?.includes(name) === false ? [] : name));
  let claims: { list: readonly CatalogSkill[]; servers: Set<string> } | undefined;
  const claimed = (): Set<string> => {
    const list = catalog.list();
    if (claims?.list !== list) claims = { list, servers: needed(list) };
    return claims.servers;
  };
  const names = (): string[] => {
    if (chosen) return permitted();
    return permitted().filter((name) => !claimed().has(name) || needed(active()).has(name));
  };
  const view = (): PoolView => pool.view(names());
  let last: string | undefined;
  return {
    view,
    source: {
      name: "mcp",
      tools: () => view().tools(),
      diagnostics: () => view().diagnostics(),
      subscribe(onChange) {
        listeners.add(onChange);
        const stop = (chosen ? pool.view(chosen) : pool).subscribe(onChange);
        return () => {
          listeners.delete(onChange);
          stop();
        };
      },
    },
    unavailable({ mcpServers }) {
      if (!mcpServers) return undefined;
      const missing = mcpServers.filter((name) => !permitted().includes(name));
      return missing.length > 0
        ? `it needs the MCP server ${missing.join(", ")}, which is not configured, approved and selected here`
        : undefined;
    },
    sync() {
      const [before, now] = [last, names().join()];
      last = now;
      if (before !== undefined && before !== now) for (const listener of listeners) callSafely(listener);
    },
  };
}
