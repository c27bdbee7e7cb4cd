// Reads a fetched plugin as a host would, to learn its name and its servers before it is installed.
import { sep } from "node:path";
import { SaddleryError } from "@saddlery/contracts";
import { redactText } from "@saddlery/contracts/redact";
import { type PluginServer, pluginApprovals, pluginTrustStore, readPlugin } from "@saddlery/plugins";
import type { Approval } from "@saddlery/workspace";
import { folderNameFor, isInstallName } from "../names.js";
import type { Run } from "../run.js";
import { realFolderOf } from "../sources/local-sources.js";
import { withEntryFile } from "../sources/marketplace-entry.js";
import type { OpenPlugin } from "../sources/marketplaces.js";
import { withFolder } from "../sources/scratch.js";
import { describeSource, isLinked } from "../sources/source.js";
import { placeOf } from "../state/layout.js";
import type { InstallReview } from "../types.js";
import { entryFor } from "./changes.js";
import type { Proposal } from "./propose.js";

export interface PluginProposal extends Proposal {
  /** One approval per entry of `servers`, tied to the exact files that were reviewed. */
  approvals: Approval[];
}

function describeServer({ name, config }: PluginServer, root: string): InstallReview["servers"][number] {
  const { command, args = [], url, transport: _, ...others } = config;
  const shown = (text: string): string => text.replaceAll(root, "<plugin>");
  const words = [command, ...args].flatMap((word) => (word === undefined ? [] : shown(word)));
  const line = words.map((word) => (/^[!-~]+$/.test(word) ? word : JSON.stringify(word))).join(" ");
  const settings = Object.entries(others)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => redactText(shown(`${key}: ${JSON.stringify(value)}`)));
  return { name, runs: [line, url && redactText(url)].filter(Boolean).join(" "), settings };
}

/** `fallback` names a plugin that has no manifest. */
export async function pluginProposal(
  run: Run,
  opened: OpenPlugin,
  fallback: string,
): Promise<PluginProposal> {
  const { source, tree } = opened;
  const { workspace, signal } = run.options;
  const marketplace = isLinked(source) ? undefined : opened.marketplace;
  const files = await run.read(tree, { kind: "plugin", name: fallback });
  const content = withEntryFile(files, marketplace?.entry);
  const refuse = (reason: string): SaddleryError =>
    new SaddleryError("source-not-found", `There is no plugin in ${describeSource(source)}. ${reason}`);
  if (files.length === 0) throw refuse("Check the path and the ref.");

  async function inspect(folder: string): Promise<PluginProposal> {
    const { plugin, diagnostics } = await readPlugin(folder, { workspace, signal });
    const fromRoot = (text: string): string => text.replaceAll(folder + sep, "").replaceAll(folder, fallback);
    const problems = diagnostics.map(({ code, severity, path, message }) => ({
      code,
      severity,
      message: `In "${fallback}", ${fromRoot(path ? `${path}: ${message}` : message)}`,
    }));
    if (!plugin)
      throw refuse(
        problems.map(({ message }) => message).join(" ") || "For skills alone, use `saddlery skills add`.",
      );
    const name = folderNameFor(plugin.name);
    if (!isInstallName(name)) throw refuse(`"${plugin.name}" cannot name a folder.`);
    run.diagnostics.push(...problems);
    for (const { what, path } of plugin.notRun) {
      const message = `"${name}" has ${what} in ${fromRoot(path)}, which Saddlery does not run.`;
      run.diagnostics.push({ code: "install-not-run", severity: "info", message });
    }
    return {
      kind: "plugin",
      name,
      content,
      entry: { ...entryFor(source, content), marketplace },
      servers: plugin.servers.map((server) => describeServer(server, plugin.root)),
      approvals: await pluginApprovals(plugin, { workspace, signal }),
    };
  }
  if (isLinked(source)) return inspect(realFolderOf(run.layout, source));
  const folderName = folderNameFor(fallback);
  return withFolder(isInstallName(folderName) ? folderName : "plugin", content, inspect);
}

/** The ids of an installed plugin's servers that are approved as it is now. */
export async function approvedIds({ layout, options }: Run, name: string): Promise<string[]> {
  const { workspace, signal } = options;
  const { plugin } = await readPlugin(placeOf(layout, { kind: "plugin", name }), { workspace, signal });
  const store = pluginTrustStore(workspace, layout.scope);
  const ids: string[] = [];
  for (const approval of plugin ? await pluginApprovals(plugin, { workspace, signal }) : [])
    if (await store.isApproved(approval)) ids.push(approval.id);
  return ids;
}

/** Approves the servers that `isAgreed` picks, and says which of the others wait. */
export async function approveServers(
  { layout, diagnostics }: Run,
  proposals: PluginProposal[],
  isAgreed: (plugin: string, approval: Approval) => boolean,
): Promise<void> {
  const store = pluginTrustStore(layout.workspace, layout.scope);
  for (const { name, approvals, servers = [] } of proposals) {
    const agreed = approvals.filter((approval) => isAgreed(name, approval));
    if (agreed.length > 0) await store.approve(agreed);
    for (const [index, approval] of approvals.entries()) {
      const server = `The server "${servers[index]?.name}" of "${name}"`;
      if (await store.isApproved(approval)) {
        const message = `${server} is approved until a file of the plugin changes.`;
        diagnostics.push({ code: "server-approved", severity: "info", message });
      } else {
        const message = `${server} does not start until you approve it with \`saddlery trust\`.`;
        diagnostics.push({ code: "needs-approval", severity: "warning", message });
      }
    }
  }
}
