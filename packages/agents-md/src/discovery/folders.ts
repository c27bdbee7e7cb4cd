// Reads the instruction files of one folder after another.
import { join, sep } from "node:path";
import type { InstructionEntryOptions } from "@saddlery/clients";
import { compareText } from "@saddlery/contracts";
import { isInside } from "@saddlery/workspace";
import { readRules } from "../rules/rules.js";
import { switchedOff } from "../settings/left-out.js";
import type { Plan } from "../settings/plan.js";
import { type Entry, type FileEntry, namesIn } from "../settings/presets.js";
import type { Origin } from "./origin.js";
import { isPresent, mayExist, readFirst } from "./read-first.js";
import type { Reader } from "./reader.js";

/** One entry in one folder. */
interface Lookup {
  folder: string;
  entry: Entry;
}

/** For a file in a folder of the project, or above it. */
export function projectOrigin(
  reader: Reader,
  plan: Plan,
  folder: string,
  entry: InstructionEntryOptions = {},
): Origin {
  const { order = "root-first", includesOthers } = plan.preset.instructions;
  const byDefault = includesOthers ? "beside" : undefined;
  return {
    layer: "repository",
    scope: "project",
    folder,
    governs: reader.options.labelOf(folder),
    boundary: isInside(plan.root, folder) ? plan.root : folder,
    // The budget favours nearer files. In root-first order a file's position shows that; in any other, use the
    // folder's depth.
    priority: order === "root-first" ? undefined : folder.split(sep).filter(Boolean).length,
    imports: entry.imports,
    strips: entry.strips,
    skipsRepeats: entry.skipsRepeats ? "anywhere" : byDefault,
  };
}

/**
 * Marks a file as another client's: it is skipped if its text is already in the prompt, and it comes last in the
 * budget.
 */
export const asSupplement = (origin: Origin): Origin => ({
  ...origin,
  priority: -1,
  skipsRepeats: "anywhere",
});

export function appliesIn({ root, cwd, mainFolders }: Plan, folder: string, entry: Entry): boolean {
  if (mainFolders.includes(folder) && !entry.isUntracked) return false;
  if (entry.staysInProject && !isInside(root, folder)) return false;
  return entry.in?.some((base) => folder === (base === "root" ? root : cwd)) ?? true;
}

/** The path of the first of `names` in a folder that the client would read, if there is one. */
function rivalIn(
  reader: Reader,
  plan: Plan,
  folder: string,
  names: readonly string[],
  emptyCounts = false,
): string | undefined {
  return names
    .map((name) => join(folder, name))
    .find((path) => {
      if (!isPresent(reader, path) || switchedOff(plan, path)) return false;
      if (reader.options.whyLeftOut(path, projectOrigin(reader, plan, folder), reader)) return false;
      return emptyCounts || reader.attempt(path, () => reader.files.stat(path))?.size !== 0;
    });
}

/**
 * An entry's `unless` names files that turn the entry off; this finds them. Call it after reading the user's own
 * files, which do not count.
 */
export function findRivals(reader: Reader, plan: Plan): Plan["rivals"] {
  const rivals = new Map<string, string>();
  for (const entry of [...plan.project, ...plan.nested]) {
    if (!("files" in entry)) continue;
    for (const name of entry.unless ?? []) {
      const isUntracked = plan.project.some((other) => other.isUntracked && namesIn(other).includes(name));
      const rival = plan.folders
        .filter((folder) => isUntracked || !plan.mainFolders.includes(folder))
        .filter((folder) => !reader.progress.offered.has(join(folder, name)))
        .map((folder) => rivalIn(reader, plan, folder, [name], entry.emptyCounts))
        .findLast(Boolean);
      if (rival) rivals.set(name, rival);
    }
  }
  return rivals;
}

function rivalOf(reader: Reader, plan: Plan, folder: string, entry: FileEntry): string | undefined {
  const isLifted = plan.choices.switches.some(({ liftsUnless }) => liftsUnless);
  const { unlessBeside = [], emptyCounts } = entry;
  const unless = isLifted ? [] : (entry.unless ?? []);
  const beside = plan.folders.includes(folder) ? unlessBeside : [...unlessBeside, ...unless];
  return (
    rivalIn(reader, plan, folder, beside, emptyCounts) ??
    unless.map((name) => plan.rivals.get(name)).find(Boolean)
  );
}

async function readEntry(
  reader: Reader,
  plan: Plan,
  { folder, entry }: Lookup,
  origin: Origin,
): Promise<void> {
  if ("rules" in entry) {
    const rules = join(folder, entry.rules);
    const isFileInstead = plan.project.some((other) => "files" in other && other.files.includes(entry.rules));
    if (isFileInstead && reader.attempt(rules, () => reader.files.stat(rules))?.type === "file") return;
    return readRules(reader, { ...entry, rules }, origin);
  }
  // Skip the names in `unlessBeside`, since an earlier entry already reads them.
  const names = entry.files.filter((name) => !entry.unlessBeside?.includes(name));
  return readFirst(reader, plan, {
    paths: names.map((name) => join(folder, name)),
    originOf: () => origin,
    emptyCounts: entry.emptyCounts,
    rival: () => rivalOf(reader, plan, folder, entry),
  });
}

function lookupsIn(plan: Plan, folders: string[]): Lookup[] {
  const { order } = plan.preset.instructions;
  const isStart = (folder: string): boolean => plan.folders.includes(folder);
  const lookups = (order === "nearest-first" ? folders.toReversed() : folders).flatMap((folder) =>
    (isStart(folder) ? plan.project : plan.nested)
      .map((entry, index) => ({ folder, entry, index }))
      .filter(({ entry }) => appliesIn(plan, folder, entry)),
  );
  const pathOf = ({ folder, entry }: Lookup): string => join(folder, namesIn(entry)[0] ?? "");
  if (order === "by-entry") lookups.sort((a, b) => a.index - b.index);
  if (order === "by-path" && folders.every(isStart))
    lookups.sort((a, b) => compareText(pathOf(a), pathOf(b)));
  return lookups;
}

/** Reads the preset's own entries in some folders, which are given outermost first. */
export async function readFolders(reader: Reader, plan: Plan, folders: string[]): Promise<void> {
  for (const lookup of lookupsIn(plan, folders))
    await readEntry(reader, plan, lookup, projectOrigin(reader, plan, lookup.folder, lookup.entry));
}

/** Reads other clients' entries in some folders. Most folders have none, which costs a `FileSystem` no request. */
export async function readSupplements(reader: Reader, plan: Plan, folders: string[]): Promise<void> {
  for (const folder of folders) {
    for (const entry of plan.supplements) {
      if (!namesIn(entry).some((name) => mayExist(reader, folder, name)) || !appliesIn(plan, folder, entry))
        continue;
      await readEntry(
        reader,
        plan,
        { folder, entry },
        asSupplement(projectOrigin(reader, plan, folder, entry)),
      );
    }
  }
}
