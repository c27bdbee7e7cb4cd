import { diagnosticsOf, modelText, SaddleryError, type Tool } from "@saddlery/contracts";
import { createPool, type Pool } from "@saddlery/mcp-client-pool";
import { loadServers, runnableServers } from "@saddlery/mcp-config";
import { loadPlugins, pluginServers } from "@saddlery/plugins";
import { serverClient } from "../clients.js";
import type { CommandContext } from "../context.js";
import { parseInput } from "../input.js";
import { serverCache, serverProgress } from "../servers.js";

interface Flags {
  trust?: boolean;
  client?: string;
}

/**
 * Runs `work` with a pool of the named servers, or of all servers if none is named. The pool starts servers on demand,
 * and never uses cached lists.
 */
async function withPool<T>(
  { workspace, terminal }: CommandContext,
  { trust, client }: Flags,
  names: string[],
  work: (pool: Pool) => Promise<T>,
): Promise<T> {
  const { servers: configured, diagnostics } = await loadServers({
    workspace,
    clients: client === undefined ? undefined : [serverClient(client)],
  });
  const { plugins } = await loadPlugins({ workspace, convention: client, trustProject: trust });
  const chosen = plugins.filter(
    (plugin) => client === undefined || plugin.client === serverClient(client).name,
  );
  const ofPlugins = await pluginServers(chosen, { workspace, trustProject: trust, others: configured });
  terminal.diagnostics([...diagnostics, ...ofPlugins.diagnostics]);
  const servers = [...configured, ...ofPlugins.entries];
  const runnable = { ...runnableServers(configured, { trustProject: trust }), ...ofPlugins.runnable };
  for (const name of names.length > 0
    ? names
    : servers.flatMap((server) => (server.enabled ? server.name : []))) {
    if (Object.hasOwn(runnable, name)) continue;
    const entry = servers.find((server) => server.name === name);
    if (!entry)
      throw new SaddleryError(
        "server-not-found",
        `There is no server "${name}". There are: ${servers.map((server) => server.name).join(", ") || "none"}.`,
      );
    const problem = entry.enabled
      ? `"${name}" is waiting for approval. Run "saddlery trust${client ? ` --client ${client}` : ""}", or pass --trust.`
      : `"${name}" is disabled.${entry.plugin ? ' "saddlery plugins list" says why.' : ""}`;
    if (names.length > 0) throw new SaddleryError("server-unavailable", problem);
    terminal.note(problem);
  }
  const pool = createPool({
    servers: Object.fromEntries(
      Object.entries(runnable).filter(([name]) => names.length === 0 || names.includes(name)),
    ),
    workspace,
    lazy: true,
    cacheDir: serverCache(workspace),
    cacheMaxAgeMs: 0,
    onStatus: serverProgress(terminal),
  });
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}

export function tools(context: CommandContext, flags: Flags): Promise<number> {
  const { terminal, json, args } = context;
  return withPool(context, flags, args, async (pool) => {
    await pool.settled();
    const found = await pool.tools();
    if (json) terminal.json({ servers: pool.status(), tools: found, diagnostics: pool.diagnostics() });
    else {
      terminal.table(
        [["name", "description"], ...found.map(({ name, description }) => [name, description])],
        ["name", "text"],
      );
      terminal.diagnostics(pool.diagnostics());
    }
    return pool.status().some(({ error }) => error) ? 1 : 0;
  });
}

/**
 * Throws unless the policy permits the call. An "ask" counts as approved, since the user typed the call. A deny rule
 * still blocks it, and so does a damaged settings file, which may have contained one.
 */
async function requirePermitted(
  { workspace, terminal }: CommandContext,
  tool: Tool,
  input: unknown,
): Promise<void> {
  const { hostSettings } = await import("../settings.js");
  const { policy, diagnostics } = await hostSettings({ workspace });
  const { decision, reason } = await policy.check(tool.name, input, tool.origin, tool.subject);
  const damage = diagnostics.find(
    ({ code, path }) =>
      code.startsWith("config-") ||
      (/^(store|file)-/.test(code) && /settings(\.local)?\.json$/.test(path ?? "")),
  );
  // Also show the notice about unused client rules, since those may be the very rules meant to stop this call.
  const notable = [...diagnostics, ...diagnosticsOf(policy)].filter(
    ({ severity, code }) => severity !== "info" || code === "client-rules-unused",
  );
  terminal.diagnostics(notable.filter((item) => decision === "deny" || item !== damage));
  if (decision === "deny") throw new SaddleryError("tool-denied", `${tool.name} was not run: ${reason}.`);
  if (damage) throw new SaddleryError(damage.code, `${tool.name} was not run. ${damage.message}`);
}

export function call(context: CommandContext, flags: Flags): Promise<number> {
  const { terminal, json, args } = context;
  const [first = "", second, third] = args;
  const isFullName = first.startsWith("mcp__");
  if (!isFullName && second === undefined)
    throw new SaddleryError("usage", "Give a server and a tool, or a tool's full name.");
  const input = parseInput(isFullName ? second : third);
  return withPool(context, flags, isFullName ? [] : [first], async (pool) => {
    // Guess the server from the name's prefix. A shortened tool name may match none, and then all servers are searched.
    const likely = pool.status().flatMap(({ name }) => (first.startsWith(`mcp__${name}__`) ? name : []));
    const view = likely.length > 0 ? pool.view(likely) : pool;
    await view.settled();
    const all = await view.tools();
    const tool = all.find(({ name, origin }) => (isFullName ? name === first : origin?.tool === second));
    terminal.diagnostics(view.diagnostics().filter(({ severity }) => severity !== "info"));
    if (!tool)
      throw new SaddleryError(
        "tool-not-found",
        `There is no such tool. There are: ${all.map(({ origin }) => origin?.tool).join(", ") || "none"}.`,
      );
    await requirePermitted(context, tool, input);
    const result = await tool.call(input, {
      onProgress: ({ progress, total, message }) =>
        terminal.progress(message ?? `${progress} of ${total ?? "?"}`),
    });
    terminal.progress();
    if (json) terminal.json(result);
    else terminal.verbatim(modelText(result));
    return result.isError ? 1 : 0;
  });
}

export function login(context: CommandContext, flags: Flags): Promise<void> {
  const {
    terminal,
    args: [name = ""],
  } = context;
  return withPool(context, flags, [name], async (pool) => {
    await pool.login(name, ({ url }) => {
      terminal.progress();
      terminal.note(`Open this address in your browser:\n\n${url}\n`);
    });
    terminal.line(`Connected to ${name}. Tools: ${(await pool.tools()).length}.`);
  });
}
