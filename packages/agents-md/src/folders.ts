// Reads the instruction files of one folder after another.
import { dirname, join } from "node:path";
import { isInside, trustsHome } from "@saddlery/workspace";
import type { Layout, Preset } from "./presets.js";
import type { Origin, Reader } from "./reader.js";
import { readRules, type WaitingRule } from "./rules.js";

/** What holds for all folders of a conversation. */
export interface Setting {
  preset: Preset;
  root: string;
  /** Undefined if no folder from the root to `cwd` has a file. Each folder then has its own. */
  layout: Layout | undefined;
  labelOf(path: string): string;
}

/** True for a broken link too, which is worth reporting. */
function isPresent(reader: Reader, path: string): boolean {
  const type = reader.attempt(path, () => reader.files.typeOf(path));
  return type !== undefined && type !== "directory";
}

export function layoutIn(reader: Reader, { layouts }: Preset, folders: string[]): Layout | undefined {
  return layouts.find((layout) =>
    folders.some((folder) => layout.flat().some((name) => isPresent(reader, join(folder, name)))),
  );
}

/** Reads the first of some files that has content. */
async function readFirst(reader: Reader, paths: string[], originOf: (path: string) => Origin): Promise<void> {
  const present = paths.filter((path) => isPresent(reader, path));
  if (!present.map(reader.isNew).every(Boolean)) return;
  const realPath = (path: string): string | undefined =>
    reader.attempt(path, () => reader.files.realPath(path));
  let winner: string | undefined;
  for (const path of present) {
    const origin = originOf(path);
    if (winner) {
      const status = realPath(path) === realPath(winner) ? "duplicate" : "shadowed";
      reader.skip(path, origin, status, `${winner} takes its place`);
      continue;
    }
    const text = await reader.open(path, origin);
    if (reader.isUnanswered(path)) {
      // It may have content, so the next file does not take its place. A touched file brings another try.
      for (const other of present) reader.progress.offered.delete(other);
      return;
    }
    if (text === undefined) continue;
    if (text.trim() !== "") winner = path;
    await reader.add(path, text, origin);
  }
}

/** Reads the files in the home folder. Where the agent may have written them, they have no more standing than the project's. */
export async function readHome(reader: Reader, { preset, root }: Setting): Promise<WaitingRule[]> {
  const originIn = (folder: string): Origin =>
    trustsHome(reader.files.workspace)
      ? { layer: "global" }
      : {
          layer: "repository",
          governs: ".",
          boundary: reader.attempt(folder, () => reader.files.realPath(folder)) ?? folder,
        };
  await readFirst(reader, preset.global, (path) => originIn(dirname(path)));
  let waiting: WaitingRule[] = [];
  for (const folder of preset.globalRules ?? [])
    waiting = waiting.concat(await readRules(folder, root, originIn(folder), reader));
  return waiting;
}

/** Reads some folders of the project, or above it. Resolves with their rules that wait for a path. */
export async function readFolders(
  reader: Reader,
  setting: Setting,
  folders: string[],
): Promise<WaitingRule[]> {
  const { preset, root, layout, labelOf } = setting;
  let waiting: WaitingRule[] = [];
  for (const folder of folders) {
    const origin: Origin = {
      layer: "repository",
      governs: labelOf(folder),
      boundary: isInside(root, folder) ? root : folder,
    };
    for (const group of layout ?? layoutIn(reader, preset, [folder]) ?? [])
      await readFirst(
        reader,
        group.map((name) => join(folder, name)),
        () => origin,
      );
    for (const name of preset.rules ?? [])
      waiting = waiting.concat(await readRules(join(folder, name), folder, origin, reader));
  }
  return waiting;
}
