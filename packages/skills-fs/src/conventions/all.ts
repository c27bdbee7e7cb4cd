import { join } from "node:path";
import { claudeCommands, claudeManaged, claudeUser } from "./claude.js";
import { codexManaged, codexUser } from "./codex.js";
import { type Convention, dotFolders, type Location, type Places, skillsIn } from "./convention.js";
import { geminiHome } from "./gemini.js";
import { seshatCollections, seshatCommands, seshatTier } from "./seshat.js";

const TOOLS = [
  "saddlery",
  "agents",
  "claude",
  "codex",
  "gemini",
  "opencode",
  "mew",
  "seshat",
  "seepient",
  "a-society",
];

/** Below the home folder lie other projects, not the packages of one. */
function subFolders({ root, home, files }: Places): Location[] {
  return root === files.realPath(home)
    ? []
    : [{ scope: "project", path: root, nested: [".agents", ".claude"] }];
}

export const all: Convention = {
  reading: { placeAliases: true },
  locations: (places) => [
    skillsIn("managed", "saddlery", places.system, "etc", "saddlery"),
    claudeManaged(places),
    codexManaged(places),
    ...seshatTier(places, "managed"),

    ...dotFolders("project", places.folders, TOOLS),
    { scope: "project", path: join(places.root, "skills") },

    skillsIn("user", "saddlery", places.user.config),
    ...dotFolders("user", [places.home], ["agents"]),
    claudeUser(places),
    codexUser(places),
    ...dotFolders("user", [geminiHome(places)], ["gemini"]),
    skillsIn("user", "opencode", places.user.xdgConfig, "opencode"),
    skillsIn("user", "mew", places.user.xdgConfig, "mew"),
    ...seshatTier(places, "user"),
    ...dotFolders("user", [places.home], ["seepient"]),

    ...claudeCommands(places, "project"),
    seshatCommands(places),
    ...claudeCommands(places, "user"),
    ...subFolders(places),
    ...seshatCollections(places),
    ...seshatTier(places, "builtin"),
  ],
};
