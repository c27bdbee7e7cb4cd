import { SaddleryError } from "@saddlery/contracts";
import { chooseFrom, listNames } from "../planning/choose.js";
import { approveServers, type PluginProposal, pluginProposal } from "../planning/plugin-proposal.js";
import { propose } from "../planning/propose.js";
import { type OpenSource, type Run, withRun } from "../run.js";
import { topName } from "../sources/find-skills.js";
import { listedPlugins } from "../sources/marketplaces.js";
import { originOf, rememberFolders, replacedEntry } from "../sources/named-source.js";
import { parseSource } from "../sources/parse-source.js";
import { readLock } from "../state/lock-file.js";
import { approveLinks, forgetSettings } from "../state/plugin-state.js";
import type { AddOptions, InstallResult } from "../types.js";

/** How plugins are added. */
export interface AddPluginsOptions extends AddOptions {
  /**
   * Approve the plugins' servers once `confirm` has shown them and returned true. Without `confirm`, none is approved.
   */
  approveServers?: boolean;
}

async function pluginsIn(run: Run, opened: OpenSource, options: AddOptions): Promise<PluginProposal[]> {
  const listed = await listedPlugins(run, opened);
  if (!listed) {
    const only = await pluginProposal(run, opened, topName(run, opened.source));
    return chooseFrom([{ ...only, description: "" }], "plugin", options);
  }
  if (listed.length === 0) throw new SaddleryError("source-not-found", "That marketplace lists no plugin.");
  if (listed.length > 1 && !options.names?.length && !options.choose) {
    const message = `That is a marketplace. Name the plugins to install, as in --plugin ${listed[0]?.name}. It has: ${listNames(listed)}.`;
    throw new SaddleryError("source-ambiguous", message);
  }
  const proposals = new Map<string, PluginProposal>();
  for (const item of await chooseFrom(listed, "plugin", options)) {
    const proposal = await pluginProposal(run, await item.open(), item.name);
    if (proposals.has(proposal.name))
      throw new SaddleryError(
        "install-conflict",
        `Two of those plugins are named "${proposal.name}". Choose one.`,
      );
    proposals.set(proposal.name, proposal);
  }
  return [...proposals.values()];
}

/**
 * Installs a plugin, or selected plugins of a marketplace, in `.agents/plugins`, and records them in the lock file.
 * `source` is written as for `addSkills`, except that it cannot be a site.
 */
export function addPlugins(source: string, options: AddPluginsOptions): Promise<InstallResult> {
  return withRun(options, async (run) => {
    const lock = readLock(run.layout.lockPath);
    const parsed = parseSource(source, run.layout, options);
    if (parsed.source.type === "index")
      throw new SaddleryError("source-invalid", "A site lists only skills. Use `saddlery skills add`.");
    const names = [...(options.names ?? []), ...(parsed.name ? [parsed.name] : [])];
    const found = await pluginsIn(run, await run.open(parsed.source, true), { ...options, names });
    const proposals = found.map((plugin) => ({
      ...plugin,
      before: replacedEntry(run, lock, { ...plugin, source: plugin.entry.source }),
    }));
    const result = await propose(run, proposals, options);
    for (const { name, before, entry } of proposals)
      if (!before || originOf(before.source) !== originOf(entry.source)) await forgetSettings(run, name);
    await rememberFolders(run, proposals);
    if (options.link)
      await approveLinks(
        run,
        proposals.map(({ name }) => name),
      );
    await approveServers(run, proposals, () => Boolean(options.approveServers && options.confirm));
    return result;
  });
}
