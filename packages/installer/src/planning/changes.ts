// Turns the wanted state of some skills and plugins into steps. Every operation that writes passes through here.
import { basename, dirname, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import { SaddleryError } from "@saddlery/contracts";
import { isInside } from "@saddlery/workspace";
import { type Content, executablesOf, hashOf } from "../content.js";
import type { Run } from "../run.js";
import { realFolderOf } from "../sources/local-sources.js";
import { isLinked, type Source } from "../sources/source.js";
import { leadsTo, linkFinder, realPlace } from "../state/client-links.js";
import { checkLinks, folderOf, placeOf } from "../state/layout.js";
import { findItem, type Lock, type LockEntry, lockText, readLock, sortedJson } from "../state/lock-file.js";
import {
  differsByLineEndings,
  isTaken,
  LINE_ENDINGS_ADVICE,
  matches,
  type OnDisk,
  readOnDisk,
} from "../state/on-disk.js";
import { type Receipts, readReceipts, saveReceipts } from "../state/receipts.js";
import { commit, exclusively, type Step } from "../state/transaction.js";
import type { InstalledItem, InstallKind } from "../types.js";

export interface Change {
  kind: InstallKind;
  name: string;
  /** The entry that the lock had when this was planned. */
  before?: LockEntry;
  /** The new lock entry, or undefined to remove the item. */
  entry?: LockEntry;
  /** The files to write. Optional for a link, and for a folder that already matches the entry. */
  content?: Content;
  /** The hash of an unedited folder that another installer wrote at this place, which is therefore safe to replace. */
  replaces?: string;
}

export function entryFor(source: Source, content: Content): LockEntry {
  if (isLinked(source)) return { source };
  const executable = executablesOf(content);
  return { source, hash: hashOf(content), executable: executable.length > 0 ? executable : undefined };
}

const isSame = (a: LockEntry | undefined, b: LockEntry | undefined): boolean =>
  sortedJson(a) === sortedJson(b);

function changedMeanwhile(name: string): SaddleryError {
  return new SaddleryError("install-conflict", `Something else changed "${name}" meanwhile. Try again.`);
}

/** Why replacing what is at a place would lose somebody's work, or undefined if it would not. */
function lossAt(run: Run, change: Change, disk: OnDisk, receipts: Receipts): string | undefined {
  const { before, entry, replaces } = change;
  const place = placeOf(run.layout, change);
  if (disk.type === "nothing" || (before && matches(run.layout, disk, before))) return undefined;
  const untouched = [before?.hash, entry?.hash, replaces, receipts[place]];
  if (disk.type === "folder" && untouched.includes(disk.hash)) return undefined;
  if (!before) return `${place} exists, and is not in the lock`;
  return differsByLineEndings(disk, before) ? `${place} ${LINE_ENDINGS_ADVICE}` : `${place} has been edited`;
}

/**
 * Throws if a folder source and its install place overlap. Replacing the place would destroy a source inside it, and a
 * source that contains the place would contain its own copy.
 */
function checkApart({ layout }: Run, { source }: LockEntry, place: string): void {
  if (source.type !== "folder") return;
  const folder = realFolderOf(layout, source);
  if (isInside(folder, realPlace(place)) || isInside(realPlace(place), folder)) {
    const message = `${folder} cannot be installed at ${place}, since one holds the other. Move it elsewhere first.`;
    throw new SaddleryError("source-invalid", message);
  }
}

function placeStep(run: Run, { name, entry, content }: Change, place: string): Step {
  if (!entry) return { place };
  checkApart(run, entry, place);
  if (isLinked(entry.source))
    return { place, link: relative(dirname(realPlace(place)), realFolderOf(run.layout, entry.source)) };
  if (!content) throw changedMeanwhile(name);
  return { place, content };
}

function outcomeOf({ before, entry }: Change, hasSteps: boolean): InstalledItem["outcome"] {
  if (!entry) return "removed";
  if (!before) return "added";
  if (!isSame(before, entry)) return "updated";
  return hasSteps ? "restored" : "unchanged";
}

/**
 * Plans the steps for the changes, without writing. Throws `local-edits` if they would discard local edits, unless
 * `force` is set.
 */
export async function planChanges(
  run: Run,
  changes: Change[],
): Promise<{ steps: Step[]; items: InstalledItem[] }> {
  const { layout } = run;
  for (const kind of new Set(changes.map((change) => change.kind)))
    checkLinks(layout, folderOf(layout, kind));
  const receipts = readReceipts(layout);
  const linksOf = linkFinder(layout);
  const steps: Step[] = [];
  const items: InstalledItem[] = [];
  const losses: string[] = [];
  for (const change of changes) {
    const { kind, name, before, entry } = change;
    const place = placeOf(layout, change);
    const earlierSteps = steps.length;
    const disk = await readOnDisk(place, run.limits);
    if (!entry || !matches(layout, disk, entry)) {
      steps.push(placeStep(run, change, place));
      const loss = lossAt(run, change, disk, receipts);
      if (loss) losses.push(loss);
    }
    const links = kind === "skill" ? linksOf(name, (entry ?? before)?.clients) : [];
    const present = links.filter((link) => leadsTo(link, place));
    if (entry) {
      for (const link of links.filter((other) => !present.includes(other))) {
        checkApart(run, entry, link);
        steps.push({ place: link, link: relative(dirname(link), realPlace(place)) });
        if (isTaken(link)) losses.push(`${link} exists, and is no link to the installed skill`);
      }
    } else steps.push(...present.map((link) => ({ place: link })));
    const outcome = outcomeOf(change, steps.length > earlierSteps);
    items.push({ kind, name, path: place, outcome, links: entry ? links : present });
  }
  if (losses.length > 0 && !run.options.force) {
    const advice = "Nothing was changed. Move what you want to keep, or pass --force to discard it.";
    throw new SaddleryError("local-edits", `${losses.join(".\n")}.\n${advice}`);
  }
  return { steps, items };
}

/** The text of the lock with the changes in it, or undefined if it has them already. */
function changedLock(lock: Lock, changes: Change[]): string | undefined {
  let { items } = lock;
  for (const { kind, name, before, entry } of changes) {
    const current = findItem(lock, { kind, name });
    if (isSame(current?.entry, entry)) continue;
    if (!isSame(current?.entry, before)) throw changedMeanwhile(name);
    items = items.filter((item) => item !== current);
    if (entry) items.push({ kind, name, entry });
  }
  return items === lock.items ? undefined : lockText({ ...lock, items });
}

/** Makes all the changes or none. The lock and the folders are read again, since fetching and asking take time. */
export function applyChanges(run: Run, changes: Change[]): Promise<InstalledItem[]> {
  const { layout } = run;
  return exclusively(layout, run.options.signal, async () => {
    const newLock = changedLock(readLock(layout.lockPath), changes);
    const { steps, items } = await planChanges(run, changes);
    const beforeWrite = async (place: string): Promise<void> => {
      // Yield to the event loop, so that an abort and the file lock's heartbeat can run.
      await setImmediate();
      run.progress("write", basename(place));
    };
    // Plan again just before the swap. That throws if someone edited a folder while the new files were being written.
    const beforeSwap = (): Promise<unknown> => planChanges(run, changes);
    if (steps.length > 0 || newLock) await commit(layout, steps, newLock, { beforeWrite, beforeSwap });
    await saveReceipts(
      run,
      Object.fromEntries(changes.map((change) => [placeOf(layout, change), change.entry?.hash])),
    );
    return items;
  });
}
