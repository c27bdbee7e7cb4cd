// What the user keeps about an installed plugin, besides the approvals of its servers.
import { clearPluginSettings, loadPlugins } from "@saddlery/plugins";
import { openTrustStore } from "@saddlery/workspace";
import type { Run } from "../run.js";
import { placeOf } from "./layout.js";

/**
 * Deletes the stored values of a plugin's settings. They are keyed by install path, so the next plugin installed there
 * would otherwise inherit them, secrets included.
 */
export async function forgetSettings({ layout, diagnostics }: Run, name: string): Promise<void> {
  const place = placeOf(layout, { kind: "plugin", name });
  const keys = await clearPluginSettings(place, { workspace: layout.workspace });
  if (keys.length === 0) return;
  const message = `The values that you gave "${name}" are removed: ${keys.join(", ")}.`;
  diagnostics.push({ code: "plugin-settings-removed", severity: "info", message });
}

/**
 * Approves the links that the user has just created for these plugins. A host follows a project's link to an outside
 * folder only after it is approved.
 */
export async function approveLinks({ layout }: Run, names: string[]): Promise<void> {
  const { workspace } = layout;
  const places = names.map((name) => placeOf(layout, { kind: "plugin", name }));
  const { folderRequests } = await loadPlugins({ workspace });
  const approvals = folderRequests
    .filter(({ path }) => places.includes(path))
    .map(({ approval }) => approval);
  if (approvals.length > 0) await openTrustStore(workspace).approve(approvals);
}
