import type { ClientProfile } from "@saddlery/clients";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import {
  type ConfigTarget,
  type EditResult,
  loadServers,
  type ServerEntry,
  type SyncChange,
  type SyncOptions,
  syncServers,
} from "@saddlery/mcp-config";
import { clientsIn, scopeFor, serverClient } from "../clients.js";
import type { CommandContext } from "../context.js";
import type { Scope } from "../options.js";
import { copiesLeft } from "./copies-left.js";
import { findServers } from "./list.js";

interface Flags {
  from?: string;
  fromScope?: Scope;
  to: string[];
  scope?: Scope;
  except?: string[];
  allowLoss?: boolean;
  prune?: boolean;
  dryRun?: boolean;
  check?: boolean;
}

type Side = ConfigTarget & { client: ClientProfile };
type Change = SyncChange & { client: string };
type Outcome = EditResult & { changes: Change[] };

/** The wording for each action: first for after it is done, then for when `--check` finds it necessary. */
const WORDS: Record<SyncChange["action"], [done: string, found: string]> = {
  add: ["added", "lacks"],
  update: ["updated", "has another"],
  enable: ["enabled", "has turned off"],
  disable: ["disabled", "has not turned off"],
  remove: ["removed", "also has"],
};

function lineFor({ client, name, action, fields }: Change, flags: Flags): string {
  const [done, found] = WORDS[action];
  const detail = fields ? ` (${fields.join(", ")})` : "";
  if (flags.check) return `${client} ${found} ${name}${detail}`;
  return `${client}: ${flags.dryRun ? `would ${action}` : done} ${name}${detail}`;
}

function sidesOf(workspace: Workspace, flags: Flags): { from: Side; targets: Side[] } {
  const source = serverClient(flags.from);
  // --scope applies to both sides, unless --from-scope is given or the source client has only a user scope.
  const isUsersOnly = scopeFor(source, "--from-scope", undefined) === "user";
  const fromScope = scopeFor(
    source,
    flags.fromScope ? "--from-scope" : "--scope",
    flags.fromScope ?? (isUsersOnly ? undefined : flags.scope),
  );
  const from = { workspace, client: source, scope: fromScope };
  const targets = clientsIn(flags.to).map((client) => ({
    workspace,
    client: serverClient(client),
    scope: scopeFor(client, "--scope", flags.scope),
  }));
  if (targets.some(({ client, scope }) => client === source && scope === from.scope))
    throw new SaddleryError("usage", `${source.name} is named by both --from and --to. Drop one.`);
  // A client without project files is synced in the user scope by default. Pruning across scopes could delete the
  // user's servers, so it needs an explicit --scope.
  const across = targets.find(({ scope }) => scope !== from.scope);
  if (flags.prune && across && !flags.scope)
    throw new SaddleryError(
      "usage",
      `This would prune the ${across.scope} config of ${across.client.name} to match the ${from.scope} config of ${source.name}. If you mean that, pass --from-scope ${from.scope} --scope ${across.scope}.`,
    );
  return { from, targets };
}

/** Throws if the source config has no servers. Otherwise `--check` against a missing source would always pass. */
async function checkSource({ workspace, client, scope }: Side): Promise<void> {
  const { servers, diagnostics } = await loadServers({ workspace, clients: [client], scope });
  if (servers.length > 0 || diagnostics.some(({ severity }) => severity === "error")) return;
  throw new SaddleryError(
    "server-not-found",
    `The ${scope} config of ${client.name} has no servers. Check --from and --scope.`,
  );
}

const serversOf = async ({ workspace, client, scope }: Side): Promise<ServerEntry[]> =>
  (await loadServers({ workspace, clients: [client], scope })).servers;

/** Throws if `--except` names an unknown server, since a typo would prune the server that it was meant to keep. */
async function checkSpared(except: string[], sides: Side[]): Promise<void> {
  const servers = (await Promise.all(sides.map(serversOf))).flat();
  const unknown = except.find((name) => !servers.some((server) => server.name === name));
  if (unknown === undefined) return;
  throw new SaddleryError("usage", `Nothing was pruned: --except names "${unknown}", which no side has.`);
}

async function syncAll(from: Side, targets: Side[], options: SyncOptions): Promise<Outcome> {
  const inEffect = options.prune ? (await findServers(from.workspace, {})).servers : [];
  const results: EditResult[] = [];
  const changes: Change[] = [];
  const removed: ServerEntry[] = [];
  for (const to of targets) {
    const held = options.prune ? await serversOf(to) : [];
    const result = await syncServers(from, to, options);
    const pruned = result.changes.filter(({ action }) => action === "remove").map(({ name }) => name);
    removed.push(...held.filter(({ name }) => pruned.includes(name)));
    changes.push(...result.changes.map((change) => ({ client: to.client.name, ...change })));
    results.push(result);
  }
  const takeovers = inEffect.flatMap((winner) => {
    const gone = removed.filter(({ name }) => name === winner.name);
    return copiesLeft(gone, winner, options);
  });
  // These are deduplicated below, since each target repeats the source's diagnostics.
  const all = [...results.flatMap(({ diagnostics }) => diagnostics), ...takeovers];
  return {
    changes,
    paths: [...new Set(results.flatMap(({ paths }) => paths))],
    diff: results.map(({ diff }) => diff).join(""),
    diagnostics: [...new Map(all.map((item) => [JSON.stringify(item), item])).values()],
  };
}

export async function sync(
  { workspace, terminal, json, args }: CommandContext,
  flags: Flags,
): Promise<number> {
  const { from, targets } = sidesOf(workspace, flags);
  const { allowLoss, prune } = flags;
  const except = flags.except?.flatMap((value) => value.split(",").map((name) => name.trim()));
  const dryRun = flags.dryRun || flags.check;
  await checkSource(from);
  if (prune && except) await checkSpared(except, [from, ...targets]);
  const names = args.length > 0 ? args : undefined;
  const outcome = await syncAll(from, targets, { names, except, allowLoss, prune, dryRun });

  const { changes, paths, diff, diagnostics } = outcome;
  const hasFailed = diagnostics.some(({ severity }) => severity === "error");
  const hasWarnings = diagnostics.some(({ severity }) => severity === "warning");
  if (json) terminal.json(outcome);
  else {
    for (const change of changes) terminal.line(lineFor(change, flags));
    if (!dryRun && paths.length > 0) terminal.line(`Changed: ${paths.map(terminal.path).join(", ")}`);
    if (flags.dryRun && diff) terminal.verbatim(`\n${diff}`);
    if (changes.length === 0 && !hasFailed)
      terminal.line(
        hasWarnings ? "Nothing to change." : `Nothing to change: all agree with ${from.client.name}.`,
      );
    terminal.diagnostics(diagnostics);
    if (flags.check && changes.length > 0) terminal.note("Run this without --check to make them agree.");
  }
  return hasFailed || (flags.check && changes.length > 0) ? 1 : 0;
}
