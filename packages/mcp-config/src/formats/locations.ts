// Finds a profile's files, and the keys in them, in one workspace.
import type { McpKey, McpLocation, McpProfile, Place } from "@saddlery/clients";
import type { Workspace } from "@saddlery/contracts";
import {
  type FoundPlace,
  filesOf,
  findProject,
  isInside,
  type PlaceFinder,
  placeFinder,
} from "@saddlery/workspace";
import type { ConfigLocation } from "../format.js";

/** What a profile says of a location, beyond the public contract. */
export interface ProfileLocation extends ConfigLocation {
  onlyIf?: McpLocation["onlyIf"];
  /** Set if the file has project scope but lies above the project's root. Such a file is never edited. */
  isAboveProject?: boolean;
}

/** A `PlaceFinder` that finds each place once, for the many servers of one load. */
export function cachedFinder(workspace: Workspace): PlaceFinder {
  const find = placeFinder(workspace);
  const found = new Map<Place, FoundPlace[]>();
  return (place) => {
    const paths = found.get(place) ?? find(place);
    found.set(place, paths);
    return paths;
  };
}

export function keysFrom(keys: readonly McpKey[], find: PlaceFinder, name = ""): string[] {
  return keys.map((key) => {
    if (typeof key === "string") return key;
    if ("server" in key) return key.server === "name" ? name : name.toLowerCase();
    return find(key)[0]?.path ?? "";
  });
}

/** Orders files from the outermost folder to the innermost. Files of the same folder keep their order. */
function farthestFirst(found: FoundPlace[]): FoundPlace[] {
  return found.toSorted((a, b) => a.base.length - b.base.length);
}

/** Whether a file may exist. A failed `stat` counts as yes, so that the error is reported when the file is read. */
export function mayExist(path: string, workspace: Workspace): boolean {
  const files = filesOf(workspace);
  try {
    return files.stat(path) !== undefined;
  } catch {
    return true;
  }
}

function locationsAt(
  place: McpLocation,
  { store }: McpProfile,
  workspace: Workspace,
  find: PlaceFinder,
): ProfileLocation[] {
  const { scope, key, onlyIf, takesNew = scope !== "managed" } = place;
  const found = place.farthestFirst ? farthestFirst(find(place)) : find(place);
  const root = place.in === "ancestors" && scope === "project" ? findProject(workspace).root : undefined;
  return found.flatMap(({ path, base }) => {
    const isAboveProject = root !== undefined && !isInside(root, path);
    // Omit such files if they are missing, so that a watcher of these locations does not watch system folders
    // needlessly.
    const isFar = isAboveProject || scope === "managed" || place.exclusive;
    if (isFar && !mayExist(path, workspace)) return [];
    return {
      scope: scope === "project" ? scope : "user",
      path,
      ...(scope === "project" && { folder: base }),
      ...(takesNew && !isAboveProject && { takesNew }),
      ...(key && { keys: keysFrom(key, find) }),
      ...(store && { hasSecrets: true }),
      ...(onlyIf && { onlyIf }),
      ...(isAboveProject && { isAboveProject }),
    };
  });
}

/** Lists a profile's config files without duplicates, highest precedence first. */
export function locate(profile: McpProfile, workspace: Workspace): ProfileLocation[] {
  const find = placeFinder(workspace);
  const locations = new Map<string, ProfileLocation>();
  let isOverruled = false;
  for (const place of profile.locations) {
    const found = locationsAt(place, profile, workspace, find);
    for (const location of place.exclusive ? found.slice(0, 1) : found) {
      // An exclusive file that is read only when its client is named overrules the others only then.
      if (isOverruled && location.onlyIf === "named") continue;
      if (isOverruled) location.onlyIf = "unnamed";
      const identity = [location.scope, location.path, location.keys].join("\0");
      const earlier = locations.get(identity);
      if (!earlier) locations.set(identity, location);
      else if (earlier.onlyIf !== location.onlyIf) delete earlier.onlyIf;
    }
    if (!place.exclusive || found.length === 0) continue;
    if (place.onlyIf !== "named") break;
    isOverruled = true;
  }
  return [...locations.values()];
}
