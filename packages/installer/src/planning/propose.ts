// The last phase of adding and updating: show what would be written, ask for confirmation, and write it.
import { SaddleryError } from "@saddlery/contracts";
import type { Content } from "../content.js";
import type { Run } from "../run.js";
import { describeSource } from "../sources/source.js";
import { placeOf } from "../state/layout.js";
import type { LockEntry } from "../state/lock-file.js";
import { readOnDisk } from "../state/on-disk.js";
import type { ConfirmOptions, InstallResult, InstallReview } from "../types.js";
import { applyChanges, type Change, planChanges } from "./changes.js";
import { reviewContent } from "./review.js";

export interface Proposal extends Change {
  entry: LockEntry;
  content: Content;
  servers?: InstallReview["servers"];
}

export async function propose(
  run: Run,
  proposals: Proposal[],
  { confirm }: ConfirmOptions,
): Promise<InstallResult> {
  const { layout, diagnostics } = run;
  // Plan first, so that the user is not asked to confirm a change that would then be refused.
  await planChanges(run, proposals);
  const reviews: InstallReview[] = [];
  for (const { kind, name, before, entry, content, servers = [] } of proposals) {
    const disk = await readOnDisk(placeOf(layout, { kind, name }), run.limits);
    const review = reviewContent(content, disk.type === "folder" ? disk.content : undefined);
    const source = describeSource(entry.source);
    const locked = before && describeSource(before.source);
    const previousSource = locked === source ? undefined : locked;
    reviews.push({ kind, name, source, previousSource, servers, ...review });
  }
  if (proposals.length === 0) return { lockPath: layout.lockPath, items: [], reviews, diagnostics };
  if (confirm && !(await confirm(reviews, [...diagnostics])))
    throw new SaddleryError("install-declined", "Nothing was changed.");
  return { lockPath: layout.lockPath, items: await applyChanges(run, proposals), reviews, diagnostics };
}
