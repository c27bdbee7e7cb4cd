import { SaddleryError } from "@saddlery/contracts";
import { pluginTrustStore } from "@saddlery/plugins";
import { applyChanges } from "../planning/changes.js";
import { approvedIds } from "../planning/plugin-proposal.js";
import { withRun } from "../run.js";
import { findItem, readLock } from "../state/lock-file.js";
import { forgetSettings } from "../state/plugin-state.js";
import type { InstallerOptions, InstallKind, InstallResult } from "../types.js";

/**
 * Removes a skill or plugin, along with its links, lock entry, approvals and settings. If it was installed as a link,
 * the target folder is never deleted.
 */
export function removeInstall(
  kind: InstallKind,
  name: string,
  options: InstallerOptions,
): Promise<InstallResult> {
  return withRun(options, async (run) => {
    const { lockPath } = run.layout;
    const before = findItem(readLock(lockPath), { kind, name })?.entry;
    if (!before) {
      const message = `There is no ${kind} "${name}" in ${lockPath}. Check the name and the scope.`;
      throw new SaddleryError("install-not-found", message);
    }
    const approved = kind === "plugin" ? await approvedIds(run, name) : [];
    const items = await applyChanges(run, [{ kind, name, before }]);
    if (approved.length > 0) await pluginTrustStore(options.workspace, run.layout.scope).revoke(approved);
    if (kind === "plugin") await forgetSettings(run, name);
    return { lockPath, items, reviews: [], diagnostics: run.diagnostics };
  });
}
