import { SaddleryError } from "@saddlery/contracts";
import { entryFor } from "../planning/changes.js";
import {
  approvedIds,
  approveServers,
  type PluginProposal,
  pluginProposal,
} from "../planning/plugin-proposal.js";
import { type Proposal, propose } from "../planning/propose.js";
import { type Run, withRun } from "../run.js";
import { checkSkill } from "../sources/find-skills.js";
import { listedPlugins, type OpenPlugin } from "../sources/marketplaces.js";
import { describeSource, isLinked, type Source, unpinned } from "../sources/source.js";
import { readIndex } from "../sources/well-known.js";
import { placeOf } from "../state/layout.js";
import { type LockEntry, type LockedItem, sortedJson } from "../state/lock-file.js";
import type { ConfirmOptions, InstalledItem, InstallResult } from "../types.js";
import { requireLock } from "./restore.js";

/** What to update. */
export interface UpdateOptions extends ConfirmOptions {
  /** The names of the skills and plugins to update. Default: all. */
  names?: string[];
  /** Renew the approval of servers that had one, once `confirm` has agreed. A new server is never approved. */
  approveServers?: boolean;
}

function gone(name: string, place: string): SaddleryError {
  return new SaddleryError(
    "source-not-found",
    `${place} no longer lists "${name}". Remove it, or update the others by name.`,
  );
}

async function latestSource(run: Run, name: string, source: Source): Promise<Source> {
  if (source.type !== "download" || !source.index) return unpinned(source);
  const listed = (await readIndex(run, run.keepLogin(source.index))).find(
    (skill) => skill.name === source.name,
  );
  if (!listed) throw gone(name, run.keepLogin(source.index));
  return listed.source;
}

async function latestSkill(run: Run, { name, entry: before }: LockedItem): Promise<Proposal> {
  const { source, tree } = await run.open(await latestSource(run, name, before.source));
  const content = await run.read(tree, { kind: "skill", name });
  await checkSkill(name, source, content);
  return { kind: "skill", name, before, content, entry: { ...before, ...entryFor(source, content) } };
}

async function openPlugin(run: Run, { entry: { source, marketplace } }: LockedItem): Promise<OpenPlugin> {
  if (!marketplace) return run.open(unpinned(source));
  const listed = await listedPlugins(run, await run.open(unpinned(marketplace.source)));
  const plugin = listed?.find(({ name }) => name === marketplace.name);
  if (!plugin) throw gone(marketplace.name, describeSource(marketplace.source));
  return plugin.open();
}

async function latestPlugin(run: Run, item: LockedItem): Promise<PluginProposal> {
  const { name, entry: before } = item;
  const proposal = await pluginProposal(run, await openPlugin(run, item), name);
  return { ...proposal, name, before, entry: { ...before, ...proposal.entry } };
}

/** Whether a restore would still find the files at the locked source, given where they were found today. */
async function stillServes(run: Run, locked: Source, latest: Source): Promise<boolean> {
  if (locked.type === "npm" && latest.type === "npm") return locked.package === latest.package;
  if (sortedJson(locked) === sortedJson(latest)) return true;
  if (sortedJson(unpinned(locked)) !== sortedJson(unpinned(latest))) return false;
  // Only the commit differs. Check that the locked one still exists, since a rewritten history may have lost it.
  try {
    await run.open(locked);
    return true;
  } catch (error) {
    if (error instanceof SaddleryError && error.code === "ref-not-found") return false;
    throw error;
  }
}

/**
 * Whether an update changes anything. A new commit or version with the same files does not count while the locked
 * source still has them, so that the lock does not churn.
 */
async function isChange(run: Run, before: LockEntry, { entry }: Proposal): Promise<boolean> {
  if (entry.hash !== before.hash || sortedJson(entry.executable) !== sortedJson(before.executable))
    return true;
  return !(await stillServes(run, before.source, entry.source));
}

/**
 * Updates skills and plugins to what their sources now have at their refs. All changes are passed to `confirm`, and
 * then written in one transaction.
 */
export function updateInstalls(options: UpdateOptions): Promise<InstallResult> {
  return withRun(options, async (run) => {
    const { layout } = run;
    const { items } = requireLock(layout);
    const { names = [] } = options;
    const unknown = names.find((name) => !items.some((item) => item.name === name));
    if (unknown !== undefined)
      throw new SaddleryError(
        "install-not-found",
        `There is no "${unknown}" in ${layout.lockPath}. Check the name and the scope.`,
      );
    const skills: Proposal[] = [];
    const plugins: PluginProposal[] = [];
    const unchanged: InstalledItem[] = [];
    for (const item of items.filter(({ name }) => names.length === 0 || names.includes(name))) {
      const { kind, name, entry } = item;
      const earlierDiagnostics = run.diagnostics.length;
      const isLocked = !isLinked(entry.source);
      const skill = isLocked && kind === "skill" ? await latestSkill(run, item) : undefined;
      const plugin = isLocked && kind === "plugin" ? await latestPlugin(run, item) : undefined;
      if (skill && (await isChange(run, entry, skill))) skills.push(skill);
      else if (plugin && (await isChange(run, entry, plugin))) plugins.push(plugin);
      else {
        unchanged.push({ kind, name, path: placeOf(layout, item), outcome: "unchanged", links: [] });
        // Drop the diagnostics of an unchanged item. They were already shown when it was added.
        run.diagnostics.splice(earlierDiagnostics);
      }
    }
    // Keep the approved ids per plugin. An id holds the manifest's name, which an update could change to that of
    // another plugin.
    const renewable = new Map<string, string[]>();
    if (options.approveServers && options.confirm)
      for (const { name } of plugins) renewable.set(name, await approvedIds(run, name));
    const result = await propose(run, [...skills, ...plugins], options);
    await approveServers(run, plugins, (name, { id }) => renewable.get(name)?.includes(id) ?? false);
    return { ...result, items: [...result.items, ...unchanged] };
  });
}
