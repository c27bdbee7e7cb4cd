// Wires in the skills that the host's MCP servers offer.
import type { ToolSource, Workspace } from "@saddlery/contracts";
import type { Pool } from "@saddlery/mcp-client-pool";
import type { Catalog, RemoteSkillId, SkillSource } from "@saddlery/skills-core";
import { mcpSkillSource, skillApproval } from "@saddlery/skills-mcp";
import type { SkillSession, SkillSessionState } from "@saddlery/skills-session";
import { openTrustStore } from "@saddlery/workspace";

const hasSkills = (pool: Pool): pool is Pool & Required<Pick<Pool, "skills" | "request">> =>
  pool.skills !== undefined && pool.request !== undefined;

/**
 * Returns the source for the skills of the pool's servers, all of which are approved. The source never starts a server:
 * the pool does so when a session needs it.
 */
export function serverSkillSources(pool: Pool): SkillSource[] {
  return hasSkills(pool) ? [mcpSkillSource(pool, { startServers: false })] : [];
}

export async function isApprovedIn(workspace: Workspace, skill: RemoteSkillId): Promise<boolean> {
  const approval = skillApproval(skill);
  return approval !== undefined && openTrustStore(workspace).isApproved(approval);
}

/**
 * Combines a session's server list and filter into one predicate, or undefined if neither is set. A session gets skills
 * only from the servers whose tools it may use.
 */
export function serverFilterOf(
  chosen: string[] | undefined,
  filter: ((server: string) => boolean) | undefined,
): ((server: string) => boolean) | undefined {
  if (!chosen && !filter) return undefined;
  return (server) => (chosen?.includes(server) ?? true) && (filter?.(server) ?? true);
}

/** Asks a catalog to look up the named skills that it lacks. The caller reports any that are still missing. */
export async function findNamed(catalog: Catalog, names: string[], signal?: AbortSignal): Promise<void> {
  const missing = [...new Set(names)].filter((name) => !catalog.get(name));
  await Promise.allSettled(missing.map(async (name) => catalog.find?.(name, { signal })));
  signal?.throwIfAborted();
}

/** Lists the skill tools after the session's servers have started, so that the first list has their skills too. */
export function afterServers(skills: ToolSource, servers: ToolSource, catalog: Catalog): ToolSource {
  const { name, subscribe, diagnostics } = skills;
  async function tools(): ReturnType<ToolSource["tools"]> {
    // Ignore a failure here. The registry gets it from the servers' own tool source.
    await servers.tools().catch(() => {});
    await catalog.settled?.();
    return skills.tools();
  }
  return { name, subscribe, diagnostics, tools };
}

/**
 * The starting state of a sub-agent's skills. Its task may come from a server's skill that the parent has loaded,
 * so the guards for that skill apply for the sub-agent's whole life.
 */
export function stateOfSubagent(parent: SkillSession): SkillSessionState | undefined {
  const remote = parent.saveState().remote?.map(({ turn: _turn, ...held }) => held);
  return remote && { version: 1, turn: 1, active: [], pinned: [], remote };
}
