import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { escapeInvisible } from "@saddlery/contracts/internal";
import { describeServer, loadServers, type ServerEntry } from "@saddlery/mcp-config";
import { type LoadedPlugins, loadPlugins, pluginTrustStore } from "@saddlery/plugins";
import { skillFolderRequests } from "@saddlery/skills-fs";
import { type Approval, loadSettings, openTrustStore, type TrustStore } from "@saddlery/workspace";
import { clientsIn } from "./clients.js";
import type { CommandContext } from "./context.js";

/** One thing that the project asks for. */
interface Request {
  name: string;
  /** What approving it lets happen, a line each. */
  details: string[];
  approval: Approval;
  /** True if the request comes from one of the user's plugins, so that its approval applies in every project. */
  isEverywhere?: boolean;
}

function serverRequest(entry: ServerEntry, { terminal }: CommandContext, showSecrets: boolean): Request {
  const details = [
    `from ${terminal.path(entry.path)}`,
    ...describeServer(showSecrets ? { ...entry, config: entry.reveal() } : entry),
  ];
  return { name: entry.name, details, approval: entry.approval() };
}

/** The servers of a plugin that the user asked for by name need no approval, so those are left out. */
function pluginRequests(
  { plugins, folderRequests }: LoadedPlugins,
  context: CommandContext,
  showSecrets: boolean,
): Request[] {
  const ofServers = plugins.flatMap(({ name, root, scope, serverEntries }) =>
    serverEntries
      .filter((entry) => entry.approval().id.startsWith("plugin:"))
      .map((entry): Request => {
        const request = serverRequest(entry, context, showSecrets);
        const reach = scope === "project" ? "" : ", in every project";
        const tie = `is approved${reach} until a file of the plugin "${name}" in ${context.terminal.path(root)} changes`;
        return { ...request, details: [...request.details, tie], isEverywhere: scope !== "project" };
      }),
  );
  const ofFolders = folderRequests.map(({ path, realPath, approval }) => ({
    name: path,
    details: [`is read as a plugin, and lies outside the project, in ${realPath}`],
    approval,
  }));
  return [...ofServers, ...ofFolders];
}

interface Flags {
  client?: string;
  yes?: boolean;
  revoke?: boolean;
  showSecrets?: boolean;
}

async function requestsOf(
  context: CommandContext,
  { client, showSecrets = false }: Flags,
): Promise<{ requests: Request[]; diagnostics: Diagnostic[] }> {
  const { workspace } = context;
  const named = clientsIn(client);
  const loaded = await Promise.all([
    loadServers({ workspace, scope: "project" }),
    ...named
      .filter(({ mcp }) => mcp)
      .map((profile) => loadServers({ workspace, scope: "project", clients: [profile] })),
  ]);
  const settings = await Promise.all([
    loadSettings({ workspace }),
    ...named.map((profile) => loadSettings({ workspace, permissionsFrom: [profile] })),
  ]);
  const plugins = await Promise.all([
    loadPlugins({ workspace }),
    ...named.map((convention) => loadPlugins({ workspace, convention })),
  ]);
  const requests = [
    ...loaded.flatMap(({ servers }) => servers).map((entry) => serverRequest(entry, context, showSecrets)),
    ...plugins.flatMap((found) => pluginRequests(found, context, showSecrets)),
    ...settings
      .flatMap(({ requests }) => requests)
      .map(({ name, detail, approval }) => ({
        name,
        details: [detail],
        approval,
      })),
    ...(await skillFolderRequests(workspace)).map(({ path, approval }) => ({
      name: path,
      details: ["is read as skills, and lies outside the project"],
      approval,
    })),
  ];
  const problems = [...loaded, ...plugins]
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ severity }) => severity !== "info")
    .filter(({ code }) => code !== "needs-approval");
  return {
    requests: [...new Map(requests.map((request) => [request.approval.id, request])).values()],
    diagnostics: [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()],
  };
}

export async function trust(context: CommandContext, flags: Flags): Promise<number> {
  const { workspace, terminal, json, args: names } = context;
  const store = openTrustStore(workspace);
  const everywhere = pluginTrustStore(workspace, "user");
  const { requests, diagnostics } = await requestsOf(context, flags);
  const unknown = names.find((name) => !requests.some((request) => request.name === name));
  if (unknown)
    throw new SaddleryError("server-not-found", `This project asks for nothing called "${unknown}".`);
  const chosen = requests.filter(({ name }) => names.length === 0 || names.includes(name));
  if (flags.revoke) {
    const revoked = await store.revoke(
      names.length > 0 ? chosen.map(({ approval }) => approval.id) : undefined,
    );
    // Revoke an approval that applies in every project only if the user named it.
    const named = chosen.filter(({ name, isEverywhere }) => isEverywhere && names.includes(name));
    revoked.push(...(await everywhere.revoke(named.map(({ approval }) => approval.id))));
    if (json) terminal.json({ revoked });
    else terminal.line(`Approvals withdrawn: ${revoked.length}.`);
    return 0;
  }

  const waiting: Request[] = [];
  const storeOf = ({ isEverywhere }: Request): TrustStore => (isEverywhere ? everywhere : store);
  for (const request of chosen) {
    const holds =
      (await store.isApproved(request.approval)) || (await storeOf(request).isApproved(request.approval));
    if (!holds) waiting.push(request);
  }
  terminal.diagnostics(diagnostics);
  const shown = waiting
    .flatMap(({ name, details }) => [name, ...details.map((detail) => `  ${detail}`), ""])
    .map(escapeInvisible);
  for (const line of shown) (json ? terminal.note : terminal.line)(line);
  const isApproved =
    waiting.length === 0 ||
    flags.yes ||
    (terminal.isInteractive &&
      /^y(es)?$/i.test(await terminal.ask("Let this project do all of that? [y/N] ")));
  for (const target of isApproved ? [store, everywhere] : []) {
    const approvals = waiting
      .filter((request) => storeOf(request) === target)
      .map(({ approval }) => approval);
    if (approvals.length > 0) await target.approve(approvals);
  }
  if (json)
    terminal.json({
      [isApproved ? "approved" : "waiting"]: waiting.map(({ name, details }) => ({ name, details })),
    });
  else if (isApproved)
    terminal.line(
      waiting.length > 0
        ? "Approved. Any change to these will ask again."
        : "Nothing is waiting for approval.",
    );
  if (!isApproved) terminal.note("Nothing was approved. Answer yes on a terminal, or pass --yes.");
  return isApproved ? 0 : 1;
}
