// Which files a load reads, and in which order.
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { type Files, trustsHome } from "@saddlery/workspace";
import type { ConfigFormat, ConfigLocation } from "../format.js";
import type { ProfileFormat } from "../formats/from-profile.js";
import type { ProfileLocation } from "../formats/locations.js";
import { problemWith } from "./reading.js";

/** One client's map of servers in one file. */
export interface Source {
  format: ProfileFormat;
  location: ProfileLocation;
  /** Identifies the file and the map in it, so it is equal for two clients that read the same map. */
  identity: string;
  /** The scope that the source is treated as, which is `project` even for a user's file if the home is not trusted. */
  scope: ConfigLocation["scope"];
}

/**
 * Identifies a location by its real path and keys. If the path cannot be resolved it is used as given, and the error is
 * reported when the file is read.
 */
function identityOf({ path, keys }: ConfigLocation, files: Files): string {
  try {
    return [files.realPath(path), keys].join("\0");
  } catch {
    return [path, keys].join("\0");
  }
}

/** If the agent may have written to the home folder, files there are trusted no more than the project's. */
const scopeOf = ({ scope }: ConfigLocation, workspace: Workspace): ConfigLocation["scope"] =>
  trustsHome(workspace) ? scope : "project";

/** Highest precedence first: what each client keeps for the project, and then what each keeps for the user. */
export function sourcesOf(
  files: Files,
  formats: readonly ConfigFormat[],
  report: (diagnostic: Diagnostic) => void,
): Source[] {
  const { workspace } = files;
  const locationsOf = (format: ConfigFormat): ProfileLocation[] => {
    try {
      return format.locate(workspace);
    } catch (error) {
      report(problemWith(error, workspace.cwd));
      return [];
    }
  };
  const tiers = formats.flatMap((format) => {
    const locations = locationsOf(format);
    const lastOfProject = locations.findLastIndex((location) => location.scope === "project");
    return locations.map((location, index) => ({
      format,
      location,
      identity: identityOf(location, files),
      scope: scopeOf(location, workspace),
      isNear: index <= lastOfProject,
    }));
  });
  // If the project is the home folder, its file is also the user's, so keep only the user's location. Conditional
  // locations (`onlyIf`) do not count, since they may not be loaded.
  const users = new Set(
    tiers.flatMap(({ location, identity }) =>
      location.scope === "user" && !location.onlyIf ? identity : [],
    ),
  );
  return tiers
    .filter(({ location, identity }) => location.scope === "user" || !users.has(identity))
    .sort((a, b) => Number(b.isNear) - Number(a.isNear));
}

/** Whether a source's servers load, given whether the caller named its client. */
export const isLoaded = ({ location }: Source, isNamed: boolean): boolean =>
  location.onlyIf === undefined || location.onlyIf === (isNamed ? "named" : "unnamed");
