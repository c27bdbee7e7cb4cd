import { existsSync } from "node:fs";
import type { Diagnostic } from "@saddlery/contracts";
import { limitsOf } from "../limits.js";
import { describeSource, isLinked } from "../sources/source.js";
import { leadsTo, linkFinder } from "../state/client-links.js";
import { layoutOf, placeOf } from "../state/layout.js";
import type { LockEntry } from "../state/lock-file.js";
import {
  differsByLineEndings,
  LINE_ENDINGS_ADVICE,
  matches,
  type OnDisk,
  readOnDisk,
} from "../state/on-disk.js";
import { leftBehind, readReceipts } from "../state/receipts.js";
import type { InstallerOptions, InstallKind } from "../types.js";
import { requireLock } from "./restore.js";

const RESTORE = "Run `saddlery skills install`";
const PROBLEMS = {
  missing: `is not installed. ${RESTORE}`,
  outdated: `is another version than the lock's. ${RESTORE}`,
  unlinked: `lacks a link for one of its clients. ${RESTORE}`,
  mode: `differs from the lock in which files are executable. ${RESTORE}`,
  "line-endings": LINE_ENDINGS_ADVICE,
  edited: "differs from the lock. `saddlery skills install --force` discards the edits",
};

/** How one skill or plugin compares with the lock. */
export interface InstallStatus {
  kind: InstallKind;
  name: string;
  path: string;
  source: string;
  /** For a linked folder, `ok` means only that the link is in place. Its content is not checked. */
  state: "ok" | "missing" | "outdated" | "unlinked" | "mode" | "line-endings" | "edited";
}

/** How the disk compares with the lock. */
export interface InstallCheck {
  /** Whether everything is as the lock says. */
  ok: boolean;
  lockPath: string;
  items: InstallStatus[];
  /** Includes an error for each item that differs from the lock. */
  diagnostics: Diagnostic[];
}

function differenceOf(disk: OnDisk, entry: LockEntry, receipt: unknown): InstallStatus["state"] {
  if (disk.type === "nothing") return "missing";
  if (disk.type !== "folder") return "edited";
  if (disk.hash === entry.hash) return "mode";
  if (disk.hash === receipt) return "outdated";
  return differsByLineEndings(disk, entry) ? "line-endings" : "edited";
}

/** Compares the disk with the lock. It fetches nothing and writes nothing. */
export async function checkInstalls(options: InstallerOptions): Promise<InstallCheck> {
  const layout = layoutOf(options);
  const receipts = readReceipts(layout);
  const linksOf = linkFinder(layout);
  const items: InstallStatus[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const { kind, name, entry } of requireLock(layout).items) {
    options.signal?.throwIfAborted();
    const path = placeOf(layout, { kind, name });
    const disk = await readOnDisk(path, limitsOf(options));
    let state = matches(layout, disk, entry) ? "ok" : differenceOf(disk, entry, receipts[path]);
    if (state === "ok" && !existsSync(path)) state = "missing";
    if (state === "ok" && !linksOf(name, entry.clients).every((link) => leadsTo(link, path)))
      state = "unlinked";
    items.push({ kind, name, path, source: describeSource(entry.source), state });
    if (state !== "ok") {
      const message = `The ${kind} "${name}" ${PROBLEMS[state]}.`;
      diagnostics.push({ code: "install-differs", severity: "error", path, message });
    } else if (isLinked(entry.source)) {
      const message = `The ${kind} "${name}" is a link, so its content is not checked.`;
      diagnostics.push({ code: "install-unlocked", severity: "info", path, message });
    }
  }
  diagnostics.push(...leftBehind(layout, items));
  return { ok: items.every(({ state }) => state === "ok"), lockPath: layout.lockPath, items, diagnostics };
}
