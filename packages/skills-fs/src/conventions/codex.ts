import { join } from "node:path";
import { folderFromEnv } from "@saddlery/workspace";
import { type Convention, dotFolders, type Location, type Places, skillsIn } from "./convention.js";

const codexHome = (places: Places): string =>
  folderFromEnv(places.workspace, "CODEX_HOME") ?? join(places.home, ".codex");

export const codexUser = (places: Places): Location => ({
  ...skillsIn("user", "codex", codexHome(places)),
  exclude: [".system"],
});

export const codexManaged = ({ system }: Places): Location =>
  skillsIn("managed", "codex", system, "etc", "codex");

export const codex: Convention = {
  locations: (places) => [
    ...dotFolders("project", places.folders, ["agents", "codex"]),
    ...dotFolders("user", [places.home], ["agents"]),
    codexUser(places),
    { scope: "bundled", owner: "codex", path: join(codexHome(places), "skills", ".system") },
    codexManaged(places),
  ],
};
