// The report's servers, and the servers and tools that the agent does not get.
import { isVisibleToModel, type Tool } from "@saddlery/contracts";
import type { ServerEntry } from "@saddlery/mcp-config";
import type { Shared } from "../shared.js";
import type { Host } from "../types.js";
import { tokensOf } from "./costs.js";
import type { Trial } from "./trial.js";
import type { LeftOut, Report, ReportedServer } from "./types.js";

type KnownServer = Pick<
  ServerEntry,
  "name" | "path" | "client" | "scope" | "plugin" | "enabled" | "approved"
>;

/** Returns the configured servers, plus any that exist only in a pool that the caller supplied. */
function knownServers({ host, options }: Shared, { statuses }: Trial): KnownServer[] {
  const configured = host.servers();
  if (!options.pool) return configured;
  const ofPool = statuses
    .filter(({ name }) => !configured.some((entry) => entry.name === name))
    .map(({ name }): KnownServer => {
      return { name, path: "", client: "host", scope: "user", enabled: true, approved: true };
    });
  return [...configured, ...ofPool];
}

/** Explains why a server is not in the pool, as a clause that follows the server's name. */
function obstacleOf({ name, enabled, approved, plugin }: KnownServer): string {
  if (!enabled && plugin) return 'is off. "saddlery plugins list" says why';
  if (!enabled) return `is disabled. Run "saddlery mcp enable ${name}"`;
  return approved ? "is withheld by the host" : 'is not approved. Run "saddlery trust"';
}

export function reportServers(shared: Shared, trial: Trial, tools: Report["tools"]): ReportedServer[] {
  return knownServers(shared, trial).map((entry) => {
    const { name, path, client, scope, plugin, enabled, approved } = entry;
    const status = trial.statuses.find((item) => item.name === name);
    const stateOutsidePool = enabled && !approved ? "waiting for approval" : "disabled";
    return {
      ...{ name, path, client, scope, plugin },
      state: status?.state ?? stateOutsidePool,
      obstacle: status ? undefined : obstacleOf(entry),
      error: status?.error && [status.error, status.stderr].join("\n").trim(),
      tools: trial.available.filter(({ origin }) => origin?.server === name).length,
      tokens: tokensOf(tools.filter(({ server }) => server === name)),
    };
  });
}

function whyLeftOut(server: ReportedServer, { conversation, serverNames }: Trial): string | undefined {
  const { name, obstacle, state, error, tools } = server;
  const { servers: ofRole } = conversation.plan.configuration;
  if (obstacle) return `it ${obstacle}`;
  if (ofRole && !ofRole.includes(name)) return "the role does not have it";
  if (!serverNames.includes(name)) return "it is offered only while a skill that names it is active";
  if (tools > 0) return undefined;
  if (state === "starting") return "it is still starting";
  if (state === "needs-login") return "it needs a login";
  return error && `it failed: ${error.split("\n")[0]}`;
}

export function serversLeftOut(host: Host, trial: Trial, servers: ReportedServer[]): LeftOut[] {
  const withheld = servers.flatMap((server): LeftOut[] => {
    const reason = whyLeftOut(server, trial);
    return reason ? [{ kind: "server", name: server.name, path: server.path, reason }] : [];
  });
  const shadowed = host.servers().flatMap((winner) =>
    winner.shadows.map(({ name, path }): LeftOut => {
      return { kind: "server", name, path, reason: `it is shadowed by ${winner.path || "the host's own"}` };
    }),
  );
  return [...withheld, ...shadowed];
}

/** Lists the tools that the agent's servers offer but the agent cannot call, each with the reason. */
export async function toolsLeftOut(host: Host, { conversation, available }: Trial): Promise<LeftOut[]> {
  const names = new Set(available.map(({ name }) => name));
  const offered = await conversation.servers.tools();
  const explain = async (tool: Tool): Promise<LeftOut> => {
    const { decision, reason } = await host.policy.check(tool.name, {}, tool.origin, tool.subject);
    const otherwise = isVisibleToModel(tool)
      ? "the role does not have it"
      : "its server keeps it from models";
    return { kind: "tool", name: tool.name, reason: decision === "deny" ? reason : otherwise };
  };
  return Promise.all(offered.filter(({ name }) => !names.has(name)).map(explain));
}
