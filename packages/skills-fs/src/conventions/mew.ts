import { type Convention, dotFolders, skillsIn } from "./convention.js";

export const mew: Convention = {
  reading: { rules: "kebab-case", maxDepth: 1 },
  locations: ({ folders, home, user }) => [
    ...dotFolders("project", folders, ["mew", "opencode", "claude", "agents"]),
    skillsIn("user", "mew", user.xdgConfig, "mew"),
    skillsIn("user", "opencode", user.xdgConfig, "opencode"),
    ...dotFolders("user", [home], ["claude", "agents"]),
  ],
};
