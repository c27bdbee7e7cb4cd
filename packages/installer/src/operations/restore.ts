import { existsSync } from "node:fs";
import { join } from "node:path";
import { SaddleryError } from "@saddlery/contracts";
import { type Content, hashOf } from "../content.js";
import { applyChanges, type Change } from "../planning/changes.js";
import { type Run, withRun } from "../run.js";
import { withEntryFile } from "../sources/marketplace-entry.js";
import { describeSource, isLinked } from "../sources/source.js";
import { checkLinks, folderOf, type Layout, placeOf } from "../state/layout.js";
import { type Lock, type LockedItem, readLock } from "../state/lock-file.js";
import { matches, readOnDisk } from "../state/on-disk.js";
import { leftBehind } from "../state/receipts.js";
import type { InstallerOptions, InstallResult } from "../types.js";

/** Reads the lock file. Throws `lock-missing` if there is none, so that a check in the wrong folder cannot pass. */
export function requireLock(layout: Layout): Lock {
  const { lockPath, root } = layout;
  const lock = readLock(lockPath);
  // The caller reads the items next, so make sure that their folders do not link outside the project.
  for (const kind of new Set(lock.items.map((item) => item.kind))) checkLinks(layout, folderOf(layout, kind));
  if (lock.text !== undefined) return lock;
  const advice = existsSync(join(root, "skills-lock.json"))
    ? "`saddlery skills add skills-lock.json` takes over the one that is there."
    : "`saddlery skills add SOURCE` makes one.";
  throw new SaddleryError("lock-missing", `There is no ${lockPath}. ${advice}`);
}

async function fetchCommits(run: Run, items: LockedItem[]): Promise<void> {
  const commits = new Map<string, string[]>();
  for (const { source } of items.map(({ entry }) => entry)) {
    if (source.type !== "git" || !source.commit) continue;
    const url = run.keepLogin(source.url);
    commits.set(url, [...(commits.get(url) ?? []), source.commit]);
  }
  for (const [url, wanted] of commits) await run.repository(url).fetchCommits(wanted);
}

async function lockedContent(run: Run, { kind, name, entry }: LockedItem): Promise<Content | undefined> {
  const { source, tree } = await run.open(entry.source);
  if (isLinked(source)) return undefined;
  const files = await run.read(tree, { kind, name });
  const content = kind === "plugin" ? withEntryFile(files, entry.marketplace?.entry) : files;
  if (hashOf(content) !== entry.hash) {
    throw new SaddleryError(
      "hash-mismatch",
      `${describeSource(source)} does not have the bytes that the lock records for "${name}", so nothing was changed. To review and take what it has now, run \`saddlery skills update ${name}\`.`,
    );
  }
  const executable = new Set(entry.executable);
  if (content.filter(({ path }) => executable.has(path)).length < executable.size) {
    const message = `The lock lists an executable file that "${name}" does not have. Run \`saddlery skills update ${name}\`.`;
    throw new SaddleryError("lock-invalid", message);
  }
  return content.map((file) => ({ ...file, executable: executable.has(file.path) }));
}

/**
 * Makes every skill and plugin exactly what the lock records, or changes nothing and throws. It fetches only what
 * is missing, each repository once. It never changes the lock, and approves no server.
 */
export function restoreInstalls(options: InstallerOptions): Promise<InstallResult> {
  return withRun(options, async (run) => {
    const { layout, diagnostics } = run;
    const { items } = requireLock(layout);
    const needed: LockedItem[] = [];
    for (const item of items) {
      const place = placeOf(layout, item);
      const disk = await readOnDisk(place, run.limits);
      // Check existence too: a link still matches the lock when its target is gone.
      if (!matches(layout, disk, item.entry) || !existsSync(place)) needed.push(item);
    }
    await fetchCommits(run, needed);
    const changes: Change[] = [];
    for (const item of items) {
      const content = needed.includes(item) ? await lockedContent(run, item) : undefined;
      changes.push({ ...item, before: item.entry, content });
    }
    const restored = await applyChanges(run, changes);
    diagnostics.push(...leftBehind(layout, restored));
    return { lockPath: layout.lockPath, items: restored, reviews: [], diagnostics };
  });
}
