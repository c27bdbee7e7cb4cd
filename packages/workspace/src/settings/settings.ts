import { join } from "node:path";
import { profileOf } from "@saddlery/clients";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { findProject, userFolders } from "../paths/locations.js";

/** Which store is meant. A store is a folder with `settings.json`, `secrets.json` and `skills/`. */
export interface StoreTarget {
  workspace: Workspace;
  /** Default: `saddlery`. */
  store?: "saddlery" | "a-society";
  /** Default: `project`, the only scope that A-Society has. */
  scope?: "project" | "user";
}

/** The folder of a store. It need not exist. */
export function storeFolder({ workspace, store = "saddlery", scope = "project" }: StoreTarget): string {
  if (scope === "project") return join(findProject(workspace).root, `.${store}`);
  const profile = profileOf(store);
  if (!profile.store?.hasUserScope)
    throw new SaddleryError(
      "scope-unsupported",
      `${profile.title} has no user store. Use the project scope.`,
    );
  return userFolders(workspace).config;
}

/** The settings file of a store. */
export function settingsPath(target: StoreTarget): string {
  return join(storeFolder(target), "settings.json");
}
