import { type AssembledPrompt, assemblePrompt } from "@saddlery/agents-md";
import type { Diagnostic, Tool, ToolResult, Workspace } from "@saddlery/contracts";
import { createPool, type Pool, type ServerStatus } from "@saddlery/mcp-client-pool";
import { loadServers, runnableServers, type ServerEntry } from "@saddlery/mcp-config";
import { type Catalog, createCatalog } from "@saddlery/skills-core";
import { type ConventionName, conventionSources } from "@saddlery/skills-fs";
import { createSkillSession } from "@saddlery/skills-session";
import { type Consent, createPolicy, createRegistry, type PolicyRules } from "@saddlery/tool-registry";

const ALWAYS_ALLOWED = ["skill", "search_skills", "search_tools"];

/** How a host is wired. */
export interface HostOptions {
  workspace: Workspace;
  convention?: ConventionName;
  /** Treat everything that the project asks for as approved, for the life of this host. */
  trustProject?: boolean;
  /** Keeps servers' tool lists here, so that a server starts only at its first call. */
  cacheDir?: string;
  /** Added to rules that allow `skill`, `search_skills` and `search_tools`. */
  permissions?: PolicyRules;
  consent?: Consent;
  onServerStatus?(status: ServerStatus): void;
}

/** One conversation. */
export interface Session {
  systemPrompt(): Promise<string>;
  /** The instruction files behind the system prompt. */
  instructions(): Promise<AssembledPrompt>;
  tools(): Promise<Tool[]>;
  tool(name: string, input: unknown): Promise<ToolResult>;
  diagnostics(): Diagnostic[];
}

/** What all conversations in a workspace share. */
export interface Host {
  catalog: Catalog;
  pool: Pool;
  servers(): ServerEntry[];
  createSession(): Promise<Session>;
  close(): Promise<void>;
}

/** Wires a workspace's skills, servers and instructions together. */
export async function createHost({
  workspace,
  convention = "all",
  trustProject,
  cacheDir,
  permissions,
  consent,
  onServerStatus,
}: HostOptions): Promise<Host> {
  const config = await loadServers({ workspace });
  const catalog = await createCatalog({ sources: await conventionSources(convention, workspace) });
  const pool = createPool({
    workspace,
    servers: runnableServers(config.servers, { trustProject }),
    onStatus: onServerStatus,
    cacheDir,
  });
  return {
    catalog,
    pool,
    servers: () => config.servers,
    async createSession() {
      const skills = createSkillSession({ catalog });
      const policy = createPolicy({
        ...permissions,
        workspace,
        allow: [...ALWAYS_ALLOWED, ...(permissions?.allow ?? [])],
      });
      const registry = createRegistry({ sources: [skills, pool], policy, consent, grants: skills.grants });
      const prompt = await assemblePrompt({ workspace });
      return {
        systemPrompt: async () => prompt.text,
        instructions: async () => prompt,
        tools: registry.list,
        tool: registry.call,
        diagnostics: () => [
          ...catalog.diagnostics,
          ...prompt.diagnostics,
          ...config.diagnostics,
          ...registry.diagnostics(),
        ],
      };
    },
    async close() {
      catalog.close();
      await pool.close();
    },
  };
}
