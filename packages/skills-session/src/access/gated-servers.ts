// A server that skills name in `mcp-servers` is offered only while one of them is active.

import type { Diagnostic, ToolSource } from "@saddlery/contracts";
import { createListeners } from "@saddlery/contracts/internal";
import type { Catalog, CatalogSkill } from "@saddlery/skills-core";
import type { SkillSession } from "../types.js";

/** What is needed of a pool. The one from `createPool` fits. */
export interface ServerPool {
  status(): { name: string }[];
  view(names: string[]): ToolSource;
  subscribe(onChange: () => void): () => void;
}

/** Which servers a conversation may have. */
export interface GatedServersOptions {
  pool: ServerPool;
  catalog: Catalog;
  /** If set, the conversation gets only these servers, as when a role names them. They need no active skill. */
  only?: string[];
  /** Servers that are offered without an active skill, such as those in a sub-agent's request. */
  open?: string[];
  /**
   * Return false for a server that must be neither offered nor started. Skills that need it stay available, since the
   * agent may reach the server another way.
   */
  filter?(server: string): boolean;
}

/** The tools of the servers that a conversation has at the moment. */
export interface GatedServers extends ToolSource {
  diagnostics(): Diagnostic[];
  subscribe(onChange: () => void): () => void;
  names(): string[];
  /**
   * Returns why a skill's servers are unavailable, if they are. Pass it as the skill session's `unavailable` option.
   */
  unavailable(skill: CatalogSkill): string | undefined;
  /** Starts gating servers by a session's active skills. Until this is called, no server needs an active skill. */
  follow(skills: Pick<SkillSession, "active" | "subscribeToActive">): void;
}

/** Maps each server that skills name to the first skill that names it. */
function claimsOf(skills: readonly CatalogSkill[]): Map<string, string> {
  const claims = new Map<string, string>();
  for (const { name, mcpServers } of skills) {
    for (const server of mcpServers ?? []) if (!claims.has(server)) claims.set(server, name);
  }
  return claims;
}

function waitNotice(server: string, skill: string | undefined): Diagnostic {
  return {
    code: "server-gated",
    severity: "info",
    message: `The server "${server}" is offered only while a skill that names it is active, such as "${skill}".`,
  };
}

const createClaimsByList = (): WeakMap<object, Map<string, string>> => new WeakMap();

/**
 * Creates a source of a pool's tools, in which a server that skills name is offered only while one of them is active.
 */
export function gatedServers({ pool, catalog, only, open = [], filter }: GatedServersOptions): GatedServers {
  const listeners = createListeners();
  let followed: Pick<SkillSession, "active"> | undefined;
  /** The names as of the last call of `tools()`. */
  let offered: string | undefined;

  function claims(): Map<string, string> {
    const list = catalog.list();
    const known = catalog.shared?.(createClaimsByList);
    const found = known?.get(list) ?? claimsOf(list);
    known?.set(list, found);
    return found;
  }
  const permitted = (): string[] =>
    pool
      .status()
      .map(({ name }) => name)
      .filter((name) => only?.includes(name) ?? true);
  function waiting(): string[] {
    if (only || !followed) return [];
    const claimed = permitted().filter((name) => claims().has(name) && !open.includes(name));
    if (claimed.length === 0) return [];
    const wanted = claimsOf(followed.active());
    return claimed.filter((name) => !wanted.has(name));
  }
  function names(): string[] {
    const withheld = waiting();
    return permitted().filter((name) => !withheld.includes(name) && (filter?.(name) ?? true));
  }
  function announceIfChanged(): void {
    if (offered === undefined || offered === JSON.stringify(names())) return;
    offered = undefined;
    listeners.notify();
  }

  return {
    name: "mcp",
    names,
    tools() {
      const current = names();
      offered = JSON.stringify(current);
      return pool.view(current).tools();
    },
    awaitTool: async (name) => pool.view(names()).awaitTool?.(name),
    diagnostics: () => [
      ...(pool.view(names()).diagnostics?.() ?? []),
      ...waiting().map((server) => waitNotice(server, claims().get(server))),
    ],
    subscribe(onChange) {
      const listener = (): void => onChange();
      const stops = [
        listeners.add(listener),
        (only ? pool.view(only) : pool).subscribe?.(listener),
        catalog.subscribe(announceIfChanged),
      ];
      return () => {
        for (const stop of stops) stop?.();
      };
    },
    unavailable({ mcpServers }) {
      if (!mcpServers) return undefined;
      const missing = mcpServers.filter((name) => !permitted().includes(name));
      if (missing.length === 0) return undefined;
      return `it needs the MCP server ${missing.join(", ")}, which is not configured, approved and selected here`;
    },
    follow(skills) {
      followed = skills;
      skills.subscribeToActive(announceIfChanged);
      announceIfChanged();
    },
  };
}
