// Every client's servers, and how the copies of one differ.
import { clientProfiles } from "@saddlery/clients";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { describeServer, differingFields, loadServers, type ServerEntry } from "@saddlery/mcp-config";
import { serverClient } from "../clients.js";
import type { CommandContext } from "../context.js";
import type { Scope } from "../options.js";

/** Flags that select which configs are used. Default: every client's, in both scopes. */
export interface PlaceFlags {
  client?: string;
  scope?: Scope;
}

/** A server, or a copy of one. */
export interface Listed extends ServerEntry {
  /** Saddlery starts it only for a command or a host that names its client. */
  needsClient?: true;
}

const withCopies = (entry: ServerEntry): ServerEntry[] => [entry, ...entry.shadows];
const placeOf = ({ name, path, scope }: ServerEntry): string => JSON.stringify([name, path, scope]);

/**
 * Whether two entries are the same copy of a server. The configs are compared too, since one file can define a name
 * twice, as Claude Code's does for one project and for all projects.
 */
export const isSameCopy = (a: ServerEntry, b: ServerEntry): boolean =>
  placeOf(a) === placeOf(b) && differingFields(a, b).every((field) => field === "enabled");

/**
 * Lists the servers in effect, plus those of clients that Saddlery uses only when they are named. One of the latter
 * becomes a shadow if its name is taken, and is otherwise appended.
 */
export async function findServers(
  workspace: Workspace,
  flags: PlaceFlags,
): Promise<{ servers: Listed[]; diagnostics: Diagnostic[] }> {
  const { scope } = flags;
  if (flags.client !== undefined)
    return loadServers({ workspace, scope, clients: [serverClient(flags.client)] });
  const [usual, all] = await Promise.all([
    loadServers({ workspace, scope }),
    loadServers({ workspace, scope, clients: clientProfiles.filter(({ mcp }) => mcp) }),
  ]);
  const byName = new Map<string, Listed>(usual.servers.map((entry) => [entry.name, entry]));
  const known = new Set(usual.servers.flatMap(withCopies).map(placeOf));
  for (const entry of all.servers.flatMap(withCopies)) {
    if (known.has(placeOf(entry))) continue;
    const extra: Listed = { ...entry, shadows: [], needsClient: true };
    const winner = byName.get(entry.name);
    if (winner) winner.shadows.push(extra);
    else byName.set(entry.name, extra);
  }
  // Loading every client can change which copy wins, so take the "server-shadowed" diagnostics only from the usual
  // load.
  const ofAll = all.diagnostics.filter(({ code }) => code !== "server-shadowed");
  const diagnostics = new Map(
    [...usual.diagnostics, ...ofAll].map((item) => [`${item.path}\0${item.message}`, item]),
  );
  return { servers: [...byName.values()], diagnostics: [...diagnostics.values()] };
}

function stateOf({ enabled, approved, needsClient }: Listed): string {
  if (!enabled) return "disabled";
  if (needsClient) return "not used";
  return approved ? "enabled" : "unapproved";
}

export async function list(
  { workspace, terminal, json }: CommandContext,
  flags: PlaceFlags & { showSecrets?: boolean },
): Promise<void> {
  const { servers, diagnostics } = await findServers(workspace, flags);
  if (json) {
    const shown = servers.map((entry) => ({
      ...entry,
      config: flags.showSecrets ? entry.reveal() : entry.config,
      shadows: entry.shadows.map((copy) => ({ ...copy, differs: differingFields(entry, copy) })),
    }));
    return terminal.json({ servers: shown, diagnostics });
  }
  const rows = servers.flatMap((entry) => {
    const config = flags.showSecrets ? entry.reveal() : entry.config;
    const [what = ""] = describeServer({ ...entry, config, approved: true });
    const copies = entry.shadows.map((copy) => {
      const fields = differingFields(entry, copy);
      const comparison = fields.length === 0 ? "identical" : `differs in ${fields.join(", ")}`;
      return ["", "copy", terminal.path(copy.path), comparison];
    });
    return [[entry.name, stateOf(entry), terminal.path(entry.path), what], ...copies];
  });
  if (rows.length === 0) terminal.note('No servers here. Add one with "saddlery mcp add NAME -- COMMAND".');
  else terminal.table([["name", "state", "from", "what"], ...rows], ["name", "name", "path", "text"]);
  terminal.diagnostics(diagnostics.filter(({ code }) => code !== "server-shadowed"));
}
