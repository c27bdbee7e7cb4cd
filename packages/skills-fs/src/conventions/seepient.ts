import { delimiter } from "node:path";
import { expandPath } from "@saddlery/workspace";
import { type Convention, dotFolders, type Location, skillsIn } from "./convention.js";

export const seepient: Convention = {
  locations: ({ root, home, workspace }) => [
    ...(workspace.env.SEEPIENT_SKILLS_PATH ?? "")
      .split(delimiter)
      .filter(Boolean)
      .map((path): Location => ({ scope: "host", owner: "seepient", path: expandPath(path, workspace) })),
    ...dotFolders("project", [root], ["agents"]),
    skillsIn("project", "seepient", root),
    ...dotFolders("project", [root], ["seepient"]),
    ...dotFolders("user", [home], ["seepient", "agents"]),
  ],
};
