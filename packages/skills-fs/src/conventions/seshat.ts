import { join } from "node:path";
import { expandPath, folderFromEnv } from "@saddlery/workspace";
import { type Convention, dotFolders, type Location, type Places } from "./convention.js";

function runtimeRoots(places: Places): string[] {
  const { runtimeRoot } = places.options;
  const chosen = runtimeRoot
    ? expandPath(runtimeRoot, places.workspace)
    : folderFromEnv(places.workspace, "SESHAT_RUNTIME_ROOT");
  return chosen ? [chosen] : ["seshat-cli", "seshat"].map((name) => join(places.home, ".config", name));
}

/** One of the folders in `<runtime root>/skills`. */
export function seshatTier(places: Places, tier: "managed" | "user" | "builtin"): Location[] {
  const scope = tier === "builtin" ? "bundled" : tier;
  return runtimeRoots(places).map((root) => ({ scope, owner: "seshat", path: join(root, "skills", tier) }));
}

export function seshatCommands({ root }: Places): Location {
  return { scope: "project", owner: "seshat", path: join(root, ".seshat", "commands"), flat: true };
}

/** `skills/repos/<name>`, and then any other folder in `skills` whose name is not reserved. */
export function seshatCollections(places: Places): Location[] {
  return runtimeRoots(places).flatMap((root): Location[] => [
    { scope: "user", owner: "seshat", path: join(root, "skills", "repos") },
    {
      scope: "user",
      owner: "seshat",
      path: join(root, "skills"),
      exclude: ["builtin", "managed", "repos", "user", "users"],
    },
  ]);
}

export const seshat: Convention = {
  reading: { placeAliases: true },
  locations: (places) => [
    ...dotFolders("project", [places.root], ["claude", "seshat"]),
    ...seshatTier(places, "managed"),
    ...seshatTier(places, "user"),
    ...seshatTier(places, "builtin"),
    seshatCommands(places),
    { scope: "project", owner: "claude", path: places.root, nested: [".claude"] },
    ...seshatCollections(places),
  ],
};
