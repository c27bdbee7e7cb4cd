// Rules for a source that the user named in a command. It is trusted more than one that a project's lock file asks
// for.
import { SaddleryError } from "@saddlery/contracts";
import { openTrustStore } from "@saddlery/workspace";
import type { Proposal } from "../planning/propose.js";
import type { Run } from "../run.js";
import { findItem, type Lock, type LockEntry } from "../state/lock-file.js";
import type { InstallKind } from "../types.js";
import { outsideApproval } from "./local-sources.js";
import { describeSource, type Source } from "./source.js";

/** Who controls a source's content, whatever the ref or version. */
export function originOf(source: Source): string {
  if (source.type === "git") return source.url.replace(/(\.git)?\/?$/, "");
  if (source.type === "download") return source.index ?? new URL(source.url).origin;
  return source.type === "npm" ? source.package : [source.folder, source.path].filter(Boolean).join("/");
}

/**
 * Returns the lock entry that a new install replaces. Throws if that entry has a different origin, unless `force` is
 * set, so that one source cannot take over another's name.
 */
export function replacedEntry(
  run: Run,
  lock: Lock,
  item: { kind: InstallKind; name: string; source: Source },
): LockEntry | undefined {
  const before = findItem(lock, item)?.entry;
  if (!before || run.options.force || originOf(before.source) === originOf(item.source)) return before;
  throw new SaddleryError(
    "install-conflict",
    `The ${item.kind} "${item.name}" is installed from ${describeSource(before.source)}. Remove it first, or pass --force.`,
  );
}

/** Lets this user restore and update from the folders outside the project that they have just added. */
export async function rememberFolders({ layout, diagnostics }: Run, proposals: Proposal[]): Promise<void> {
  const approvals = proposals
    .flatMap(({ entry }) => [entry.source, entry.marketplace?.source])
    .flatMap((source) => (source && outsideApproval(layout, source)) || []);
  if (approvals.length === 0) return;
  await openTrustStore(layout.workspace).approve(approvals);
  const message =
    "The source is a folder outside the project, so other clones can restore it only with --allow-outside.";
  diagnostics.push({ code: "source-outside", severity: "info", message });
}
