// The host behind the commands that read skills.
import type { Diagnostic, McpServerConfig } from "@saddlery/contracts";
import { createHost, type Host } from "@saddlery/host";
import type { ConventionName } from "@saddlery/skills-fs";
import type { CommandContext } from "../context.js";
import { isSelf } from "../serve/self.js";
import { serverCache, serverProgress } from "../servers.js";

export interface CatalogFlags {
  convention?: ConventionName;
  dir?: string[];
  /** False with `--no-servers`. */
  servers?: boolean;
  trust?: boolean;
}

/**
 * Whether a server is `saddlery serve` for this same project, which would only return the skills that we already have.
 */
function servesThisProject(config: McpServerConfig): boolean {
  const isElsewhere = config.cwd !== undefined || config.args?.some((arg) => arg.startsWith("--cwd"));
  return isSelf(config, 0) && !isElsewhere;
}

function worthAsking(servers: Record<string, McpServerConfig>): Record<string, McpServerConfig> {
  return Object.fromEntries(Object.entries(servers).filter(([, config]) => !servesThisProject(config)));
}

/** Runs `use` with a host that has started no server yet. With `isFresh`, no server's list comes from the cache. */
export async function withSkills<Result>(
  { workspace, terminal }: CommandContext,
  flags: CatalogFlags & { isFresh?: boolean },
  use: (host: Host) => Promise<Result>,
): Promise<Result> {
  const host = await createHost({
    workspace,
    convention: flags.convention,
    skillDirs: flags.dir,
    trustProject: flags.trust,
    watch: false,
    ...(flags.servers === false ? { clients: [], adaptServers: () => ({}) } : { adaptServers: worthAsking }),
    poolOptions: {
      cacheDir: serverCache(workspace),
      ...(flags.isFresh && { cacheMaxAgeMs: 0 }),
      onStatus: serverProgress(terminal),
    },
  });
  try {
    return await use(host);
  } finally {
    await host.close();
  }
}

/** What went wrong with the servers' lists of skills. */
export function listFaults({ pool }: Host): Diagnostic[] {
  return pool.diagnostics().filter(({ code }) => /^skill-list-|^too-many-skills$/.test(code));
}

function unapproved({ pool, servers }: Host): Diagnostic[] {
  const running = pool.status().map(({ name }) => name);
  const waiting = servers().filter(
    ({ name, enabled, approved }) => enabled && !approved && !running.includes(name),
  );
  if (waiting.length === 0) return [];
  const names = waiting.map(({ name }) => `"${name}"`).join(", ");
  const message = `Any skills of these servers are left out until "saddlery trust" approves them: ${names}.`;
  return [{ code: "needs-approval", severity: "info", message }];
}

/** Starts the servers whose lists are not cached, and gives what kept any of their skills out of the catalog. */
export async function loadServerSkills(host: Host): Promise<Diagnostic[]> {
  const { pool, catalog } = host;
  // Ignore a required server's failure here. It is reported from the server's status below.
  await pool.tools().catch(() => {});
  await catalog.settled?.();
  const unasked = pool.status().flatMap(({ name, state, error }): Diagnostic[] => {
    const isSlow =
      state === "starting" || pool.skills?.().some(({ server, isPending }) => server === name && isPending);
    const reason = isSlow ? 'it is slow to start. "saddlery inspect" waits for it.' : error;
    if (reason === undefined) return [];
    const message = `If the server "${name}" has skills, they are missing here, since ${reason}`;
    return [{ code: "server-skills-unknown", severity: "warning", message }];
  });
  return [...unasked, ...unapproved(host), ...listFaults(host)];
}
