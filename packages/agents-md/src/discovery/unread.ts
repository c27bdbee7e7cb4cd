// Reports the other clients' files that `all` leaves to their own presets.
import { join, relative, sep } from "node:path";
import type { PlaceFinder } from "@saddlery/workspace";
import type { Plan } from "../settings/plan.js";
import { entriesOf, nameOf, namesIn, othersOf, type Preset } from "../settings/presets.js";
import { ancestorsOf, inMainCheckout, reachOf } from "./ancestors.js";
import { appliesIn } from "./folders.js";
import type { Reader } from "./reader.js";

/** Something that a client reads, below a folder. */
interface Candidate {
  folder: string;
  name: string;
  client: Preset;
}

/** Runs a lookup and ignores its failure, since these lookups only serve an informational note. */
function quietly<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function reportAll(reader: Reader, candidates: Candidate[]): void {
  const { files, progress } = reader;
  const starts = new Map<string, boolean>();
  const readers = new Map<string, Set<string>>();
  for (const { folder, name, client } of candidates) {
    // Check each first path segment only once. Many names share one, and over a `FileSystem` a single listing answers
    // for all the names in a folder.
    const [first = ""] = name.split(/[\\/]/, 1);
    const start = folder + sep + first;
    if (!starts.has(start)) starts.set(start, quietly(() => files.typeOf(join(folder, first))) !== undefined);
    if (!starts.get(start)) continue;
    const path = join(folder, name);
    if (progress.offered.has(path)) continue;
    const names = readers.get(path) ?? new Set<string>();
    names.add(nameOf(client));
    readers.set(path, names);
  }
  for (const [path, presets] of readers) {
    const isUnread = quietly(() => files.stat(path) && !progress.firstPaths.has(files.identityOf(path)));
    if (!isUnread) continue;
    const message = `The preset "all" does not read this. These do: ${[...presets].join(", ")}.`;
    reader.report({ code: "instructions-not-read", severity: "info", path, message });
  }
}

function candidatesIn(plan: Plan, folders: string[], clients: Preset[]): Candidate[] {
  return folders.flatMap((folder) =>
    clients.flatMap((client) => {
      const { project, nested = project } = client.instructions;
      const isBelow = !plan.folders.includes(folder) && folder.length > plan.root.length;
      return entriesOf(isBelow ? nested : project)
        .filter((entry) => appliesIn(plan, folder, entry))
        .flatMap(namesIn)
        .map((name) => ({ folder, name, client }));
    }),
  );
}

/** Looks into each folder once in a conversation. */
export function reportUnreadIn(reader: Reader, plan: Plan, folders: string[]): void {
  const others = othersOf(plan.preset);
  if (others.length === 0) return;
  // The trailing separator gives this "seen" marker a different key from that of a file or a rules folder at the
  // same path.
  const unseen = folders.filter((folder) => reader.isNew(folder + sep));
  // Never report the preset's own file names as unread, even if the file system has not answered for them yet.
  const own = new Set(plan.project.flatMap(namesIn));
  const candidates = candidatesIn(plan, unseen, others).filter(({ name }) => !own.has(name));
  reportAll(reader, candidates);
}

export function reportUnreadAbove(reader: Reader, plan: Plan): void {
  const { files } = reader;
  const { root } = plan;
  const clients = othersOf(plan.preset).filter(({ instructions }) => reachOf(instructions, plan.hasGit));
  if (clients.length === 0) return;
  const mainFolders = inMainCheckout(files, root, ancestorsOf(files, root, "all"));
  const candidates = clients.flatMap((client) => {
    const folders = quietly(() =>
      ancestorsOf(files, root, reachOf(client.instructions, plan.hasGit) ?? "all"),
    );
    return candidatesIn({ ...plan, mainFolders }, folders ?? [], [client]);
  });
  reportAll(reader, candidates);
}

export function reportUnreadAtHome(reader: Reader, plan: Plan, find: PlaceFinder): void {
  if (!plan.preset.instructions.includesOthers) return;
  const candidates = othersOf(plan.preset).flatMap((client) =>
    (client.instructions.global ?? [])
      .flatMap(namesIn)
      .flatMap(find)
      .map(({ base, path }) => ({ folder: base, name: relative(base, path), client })),
  );
  const named = plan.choices.fileNames.flatMap(({ value, isProjects, globalFolder, client }) =>
    (globalFolder && !isProjects ? find(globalFolder) : []).flatMap(({ path }) =>
      value.map((name) => ({ folder: path, name, client })),
    ),
  );
  reportAll(reader, [...candidates, ...named]);
}
