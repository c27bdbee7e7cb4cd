// Records, in the user's state folder, the hash last written to each install path. When a `git pull` changes the lock,
// this distinguishes an outdated copy, which may be replaced, from one that someone has edited.
import { join } from "node:path";
import { type Diagnostic, errorMessage, isRecord } from "@saddlery/contracts";
import { editStoredFile, readStoredFile, userFolders } from "@saddlery/workspace";
import { digestOf } from "../content.js";
import type { Run } from "../run.js";
import type { Layout } from "./layout.js";
import { isTaken } from "./on-disk.js";

/** Hashes by place. */
export type Receipts = Record<string, unknown>;

function pathOf({ workspace, root }: Layout): string {
  return join(userFolders(workspace).state, "installs", `${digestOf(root).slice(-32)}.json`);
}

/**
 * The stored receipts, or none if the file cannot be read. That is safe: without receipts, every difference counts
 * as a local edit.
 */
export function readReceipts(layout: Layout): Receipts {
  try {
    const { places } = readStoredFile(pathOf(layout));
    return isRecord(places) ? places : {};
  } catch {
    return {};
  }
}

/** Merges `changed` into the stored receipts. A place whose hash is undefined is removed. */
export async function saveReceipts({ layout, diagnostics }: Run, changed: Receipts): Promise<void> {
  const known = readReceipts(layout);
  if (Object.entries(changed).every(([place, hash]) => known[place] === hash)) return;
  try {
    const places = JSON.parse(JSON.stringify({ ...known, ...changed }));
    await editStoredFile(pathOf(layout), (data) => ({ ...data, places }));
  } catch (error) {
    const message = `${errorMessage(error)} After the lock changes, installing may need --force.`;
    diagnostics.push({ code: "file-unwritable", severity: "warning", message });
  }
}

/** A warning for each folder that was installed here, and is none of the lock's items any more. */
export function leftBehind(layout: Layout, locked: readonly { path: string }[]): Diagnostic[] {
  const message = "This was installed here, and is no longer in the lock. Delete it, or add it again.";
  return Object.keys(readReceipts(layout))
    .filter((path) => isTaken(path) && !locked.some((item) => item.path === path))
    .map((path) => ({ code: "install-unlocked", severity: "warning", path, message }));
}
