import { join } from "node:path";
import { type Convention, dotFolders, fromEnv, type Location, type Places, skillsIn } from "./convention.js";

const codexHome = (places: Places): string => fromEnv(places, "CODEX_HOME") ?? join(places.home, ".codex");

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
