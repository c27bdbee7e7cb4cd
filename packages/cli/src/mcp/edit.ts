import { type McpServerConfig, SaddleryError } from "@saddlery/contracts";
import { verifyServer } from "@saddlery/mcp-client-pool";
import {
  addServer,
  type ConfigTarget,
  copyServers,
  type EditResult,
  parseRows,
  removeServer,
  type ServerEntry,
  setServerEnabled,
} from "@saddlery/mcp-config";
import { scopeFor, serverClient } from "../clients.js";
import type { CommandContext } from "../context.js";
import type { Scope } from "../options.js";
import { serverProgress } from "../servers.js";
import { copiesLeft } from "./copies-left.js";
import { findServers, type PlaceFlags } from "./list.js";

interface Flags extends PlaceFlags {
  dryRun?: boolean;
}

interface AddFlags extends Flags {
  url?: string;
  transport?: "stdio" | "http" | "sse";
  env?: string[];
  header?: string[];
  timeout?: string;
  replace?: boolean;
  verify?: boolean;
  allowLoss?: boolean;
}

function targetOf({ workspace }: CommandContext, flags: PlaceFlags, scopeFlag = "--scope"): ConfigTarget {
  const client = serverClient(flags.client);
  return { workspace, client, scope: scopeFor(client, scopeFlag, flags.scope) };
}

/** Finds the config that holds the named server. If no flag selects one, it is the config of the entry in effect. */
async function targetHolding(context: CommandContext, flags: Flags): Promise<ConfigTarget> {
  const { servers } = await findServers(context.workspace, flags);
  const entry = servers.find(({ name }) => name === context.args[0]);
  return targetOf(context, entry ?? flags);
}

function report(
  { terminal, json }: CommandContext,
  { dryRun }: Flags,
  result: EditResult,
  done: string,
): number {
  if (json) terminal.json(result);
  else {
    if (dryRun) terminal.verbatim(result.diff || "Nothing would change.");
    else
      terminal.line(
        result.paths.length > 0
          ? `${done}: ${result.paths.map(terminal.path).join(", ")}`
          : "Nothing changed.",
      );
    terminal.diagnostics(result.diagnostics);
  }
  return result.diagnostics.some(({ severity }) => severity === "error") ? 1 : 0;
}

function configFrom([first, ...args]: string[], flags: AddFlags): McpServerConfig {
  const isAddress = args.length === 0 && /^https?:\/\//.test(first ?? "");
  if (!first && !flags.url) throw new SaddleryError("usage", "Give a URL, or a command after --.");
  const rows = (lines: string[] | undefined): Record<string, string> | undefined =>
    lines && parseRows(lines.join("\n"));
  return {
    transport: flags.transport,
    command: isAddress ? undefined : first,
    args: args.length > 0 ? args : undefined,
    env: rows(flags.env),
    url: isAddress ? first : flags.url,
    headers: rows(flags.header),
    timeoutMs: flags.timeout === undefined ? undefined : Number(flags.timeout) * 1000,
  };
}

export async function add(context: CommandContext, flags: AddFlags): Promise<number> {
  const {
    workspace,
    terminal,
    args: [name = "", ...words],
  } = context;
  async function verify(_name: string, config: McpServerConfig): Promise<string[]> {
    const tools = await verifyServer(name, config, { workspace, onStatus: serverProgress(terminal) });
    terminal.note(`Connected. Tools: ${tools.length}.`);
    return tools;
  }
  const result = await addServer(targetOf(context, flags), name, configFrom(words, flags), {
    ...flags,
    verify: flags.verify ? verify : undefined,
  });
  return report(context, flags, result, `Added ${name}`);
}

export async function remove(context: CommandContext, flags: Flags): Promise<number> {
  const [name = ""] = context.args;
  const entryIn = async (place: PlaceFlags): Promise<ServerEntry | undefined> =>
    (await findServers(context.workspace, place)).servers.find((entry) => entry.name === name);
  const [removed, winner] = await Promise.all([entryIn(flags), entryIn({})]);
  const result = await removeServer(targetOf(context, removed ?? flags), name, flags);
  const diagnostics = [...result.diagnostics, ...copiesLeft(removed ? [removed] : [], winner, flags)];
  return report(context, flags, { ...result, diagnostics }, `Removed ${name}`);
}

export const setEnabled =
  (enabled: boolean) =>
  async (context: CommandContext, flags: Flags): Promise<number> => {
    const [name = ""] = context.args;
    return report(
      context,
      flags,
      await setServerEnabled(await targetHolding(context, flags), name, enabled, flags),
      `${enabled ? "Enabled" : "Disabled"} ${name}`,
    );
  };

export async function copy(
  context: CommandContext,
  flags: Flags & { from?: string; to: string; fromScope?: Scope; replace?: boolean },
): Promise<number> {
  const from = targetOf(context, { client: flags.from, scope: flags.fromScope }, "--from-scope");
  const names = context.args.length > 0 ? context.args : undefined;
  const result = await copyServers(from, targetOf(context, { client: flags.to, scope: flags.scope }), {
    ...flags,
    names,
  });
  return report(context, flags, result, `Copied ${result.copied.join(", ")}`);
}
