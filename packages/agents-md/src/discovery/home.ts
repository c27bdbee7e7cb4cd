// Reads the files that apply in every project.
import { basename, dirname, join } from "node:path";
import type { InstructionEntryOptions, Place } from "@saddlery/clients";
import { type PlaceFinder, trustsHome } from "@saddlery/workspace";
import { readRules } from "../rules/rules.js";
import type { Choices } from "../settings/choices.js";
import type { Plan } from "../settings/plan.js";
import { describe, ignored } from "../settings/stated.js";
import type { Origin } from "./origin.js";
import { isPresent, readFirst } from "./read-first.js";
import type { Reader } from "./reader.js";

/**
 * The origin of a file in one of the user's folders. If the agent could have written there, the file is trusted no
 * more than a project's.
 */
export function globalOrigin(
  reader: Reader,
  plan: Plan,
  folder: string,
  entry: InstructionEntryOptions = {},
): Origin {
  const origin: Origin = {
    layer: "global",
    scope: entry.isManaged ? "managed" : "user",
    folder: plan.preset.instructions.staysInCwd ? plan.cwd : plan.root,
    imports: entry.imports,
    strips: entry.strips,
    skipsRepeats: entry.skipsRepeats ? "anywhere" : undefined,
  };
  if (trustsHome(reader.files.workspace)) return origin;
  const boundary = reader.attempt(folder, () => reader.files.realPath(folder)) ?? folder;
  return { ...origin, layer: "repository", governs: ".", boundary };
}

/** Warns of the user's files that were skipped only because a project's list of file names replaced the user's. */
function reportDisplaced(reader: Reader, fileNames: Choices["fileNames"], find: PlaceFinder): void {
  for (const names of fileNames.filter(({ isProjects }) => isProjects)) {
    const [folder] = names.globalFolder ? find(names.globalFolder) : [];
    if (!folder) continue;
    const displaced = (names.ofUser ?? names.replaces ?? []).filter((name) => !names.value.includes(name));
    for (const path of displaced.map((name) => join(folder.path, name))) {
      if (reader.progress.offered.has(path) || !isPresent(reader, path)) continue;
      const message = `The project excludes this file of yours, by ${describe(names)}.`;
      reader.report({ code: "instructions-excluded", severity: "warning", path, message });
    }
  }
}

export async function readHome(reader: Reader, plan: Plan, find: PlaceFinder): Promise<void> {
  const { global = [], includesOthers } = plan.preset.instructions;
  const fileNames = includesOthers ? [] : plan.choices.fileNames;
  const pathsOf = (place: Place): string[] => find(place).map(({ path }) => path);
  const replaced = fileNames.flatMap(({ value, replaces = [] }) =>
    value.length > 0 ? replaces.filter((name) => !value.includes(name)) : [],
  );
  const known = new Set(global.flatMap((entry) => ("files" in entry ? entry.files.flatMap(pathsOf) : [])));

  for (const names of fileNames) {
    const [folder] = names.globalFolder ? pathsOf(names.globalFolder) : [];
    if (folder === undefined) continue;
    for (const path of names.value.map((name) => join(folder, name))) {
      // Only the user's settings may name a file in the client's folder, since that folder also holds its logins.
      if (!names.isProjects)
        await readFirst(reader, plan, { paths: [path], originOf: () => globalOrigin(reader, plan, folder) });
      else if (!known.has(path) && isPresent(reader, path))
        reader.report(ignored(names, `is a project's, so it does not bring in ${path}.`));
    }
  }
  for (const entry of global) {
    if ("files" in entry) {
      await readFirst(reader, plan, {
        paths: entry.files.flatMap(pathsOf).filter((path) => !replaced.includes(basename(path))),
        originOf: (path) => globalOrigin(reader, plan, dirname(path), entry),
        emptyCounts: entry.emptyCounts,
      });
    } else {
      for (const rules of pathsOf(entry.rules))
        await readRules(reader, { ...entry, rules }, globalOrigin(reader, plan, rules, entry));
    }
  }
  reportDisplaced(reader, fileNames, find);
}
