// Changes several folders, their links and the lock as one. New folders are written aside first, and a journal
// lists the renames that follow. They happen without a pause, so only a kill can come between two of them, and
// the next operation then undoes them from the journal.
import { lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { readText, withLock, writeAtomically } from "@saddlery/workspace";
import { type Content, digestOf, hashOf, writeContent } from "../content.js";
import { checkLinks, type Layout } from "./layout.js";
import { isTaken, linkAt, readOnDisk } from "./on-disk.js";

/** Empties a place, and then puts a folder, a link or nothing there. */
export interface Step {
  place: string;
  content?: Content;
  link?: string;
}

interface JournalStep {
  place: string;
  hash?: string;
  link?: string;
  oldLink?: string;
}

interface Journal {
  /**
   * Ties the journal to the staging folder that we created, so that a journal shipped in a cloned project is ignored.
   */
  identity: string;
  /** The digest of the new lock, if it changes. Once that is written, the change is complete. */
  newLock?: string;
  steps: JournalStep[];
}

const NO_LIMITS = { maxFiles: Number.POSITIVE_INFINITY, maxBytes: Number.POSITIVE_INFINITY };
const journalPath = ({ staging }: Layout): string => join(staging, "journal.json");

function identityOf({ staging }: Layout): string {
  const { ino, birthtimeNs } = lstatSync(staging, { bigint: true });
  return `${ino}:${birthtimeNs}:${staging}`;
}

function readJournal(layout: Layout): Journal | undefined {
  try {
    const journal: Journal = JSON.parse(readText(journalPath(layout)) ?? "");
    return journal.identity === identityOf(layout) ? journal : undefined;
  } catch {
    return undefined;
  }
}

function makeLink(target: string, place: string): void {
  // Windows allows a junction to anyone, and other systems ignore the type.
  symlinkSync(target, place, "junction");
}

/**
 * Rolls back a journal's steps, and is safe to repeat. A new folder that was edited after it was put in place is kept.
 */
async function undo({ staging }: Layout, steps: JournalStep[]): Promise<void> {
  for (const [index, { place, hash, link, oldLink }] of steps.entries()) {
    const fresh = join(staging, `new-${index}`);
    const old = join(staging, `old-${index}`);
    if (link !== undefined && linkAt(place) === link) unlinkSync(place);
    if (hash !== undefined && !isTaken(fresh)) {
      const disk = await readOnDisk(place, NO_LIMITS);
      if (disk.type === "folder" && disk.hash === hash) renameSync(place, fresh);
    }
    if (isTaken(place)) continue;
    if (oldLink !== undefined) makeLink(oldLink, place);
    else if (isTaken(old)) renameSync(old, place);
  }
}

function clear(layout: Layout): void {
  // Delete the journal first. If it outlived the staged folders that it lists, the next run would undo the wrong
  // thing.
  if (linkAt(layout.staging) === undefined && readJournal(layout)) rmSync(journalPath(layout));
  rmSync(layout.staging, { recursive: true, force: true });
  try {
    rmdirSync(dirname(layout.staging));
  } catch {
    // The folder is not empty, so leave it.
  }
}

async function settle(layout: Layout): Promise<void> {
  if (!isTaken(layout.staging)) return;
  const journal = readJournal(layout);
  if (journal && journal.newLock !== digestOf(readText(layout.lockPath) ?? ""))
    await undo(layout, journal.steps);
  clear(layout);
}

/** Runs `work` while no other operation changes this scope, after undoing one that was killed. */
export function exclusively<T>(
  layout: Layout,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  checkLinks(layout, dirname(layout.staging));
  const settled = async (): Promise<T> => {
    await settle(layout);
    return work();
  };
  return withLock(layout.lockPath, settled, { signal });
}

export async function recover(layout: Layout, signal: AbortSignal | undefined): Promise<void> {
  if (isTaken(layout.staging)) await exclusively(layout, signal, async () => {});
}

function swap({ staging }: Layout, steps: JournalStep[]): void {
  for (const [index, { place, hash, link, oldLink }] of steps.entries()) {
    if (oldLink !== undefined) unlinkSync(place);
    else if (isTaken(place)) renameSync(place, join(staging, `old-${index}`));
    if (hash === undefined && link === undefined) continue;
    mkdirSync(dirname(place), { recursive: true });
    if (link === undefined) renameSync(join(staging, `new-${index}`), place);
    else makeLink(link, place);
  }
}

/** Either hook may throw to cancel the commit. Neither is called once the renames have begun. */
interface CommitHooks {
  beforeWrite(place: string): Promise<unknown>;
  beforeSwap(): Promise<unknown>;
}

/** Applies the steps and writes the new lock as one transaction. It must be called inside `exclusively`. */
export async function commit(
  layout: Layout,
  steps: Step[],
  newLock: string | undefined,
  { beforeWrite, beforeSwap }: CommitHooks,
): Promise<void> {
  const writing = (write: () => void): void => {
    try {
      write();
    } catch (cause) {
      if (cause instanceof SaddleryError) throw cause;
      throw new SaddleryError("file-unwritable", `Nothing was changed: ${errorMessage(cause)}.`, { cause });
    }
  };
  try {
    writing(() => mkdirSync(layout.staging, { recursive: true }));
    for (const [index, { place, content }] of steps.entries()) {
      if (!content) continue;
      await beforeWrite(place);
      writing(() => writeContent(join(layout.staging, `new-${index}`), content));
    }
    await beforeSwap();
    const journal: Journal = {
      identity: identityOf(layout),
      newLock: newLock && digestOf(newLock),
      steps: steps.map(({ place, content, link }) => ({
        place,
        link,
        hash: content && hashOf(content),
        oldLink: linkAt(place),
      })),
    };
    writeAtomically(journalPath(layout), JSON.stringify(journal));
    writing(() => swap(layout, journal.steps));
    if (newLock) writeAtomically(layout.lockPath, newLock);
  } catch (error) {
    await settle(layout);
    throw error;
  }
  clear(layout);
}
