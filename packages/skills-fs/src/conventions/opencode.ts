import { join } from "node:path";
import { folderFromEnv } from "@saddlery/workspace";
import { type Convention, dotFolders, type Location } from "./convention.js";

const own = (scope: Location["scope"], folder: string | undefined): Location[] =>
  folder ? ["skills", "skill"].map((name) => ({ scope, owner: "opencode", path: join(folder, name) })) : [];

/** opencode promises no order, so here the more specific place wins. */
export const opencode: Convention = {
  locations(places) {
    const isSet = (name: string): boolean =>
      /^(1|true)$/i.test(places.workspace.env[`OPENCODE_DISABLE_${name}_SKILLS`] ?? "");
    const external = isSet("EXTERNAL") ? [] : isSet("CLAUDE_CODE") ? ["agents"] : ["agents", "claude"];
    return [
      ...own("host", folderFromEnv(places.workspace, "OPENCODE_CONFIG_DIR")),
      ...places.folders.flatMap((folder) => [
        ...own("project", join(folder, ".opencode")),
        ...dotFolders("project", [folder], external),
      ]),
      ...own("user", join(places.user.xdgConfig, "opencode")),
      ...dotFolders("user", [places.home], external),
    ];
  },
};
