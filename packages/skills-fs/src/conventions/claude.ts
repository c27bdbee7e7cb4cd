import { join } from "node:path";
import { folderFromEnv } from "@saddlery/workspace";
import { type Convention, dotFolders, type Location, type Places, skillsIn } from "./convention.js";

const MANAGED: Record<string, string> = {
  darwin: "Library/Application Support/ClaudeCode",
  win32: "Program Files/ClaudeCode",
};

const userFolder = (places: Places): string =>
  folderFromEnv(places.workspace, "CLAUDE_CONFIG_DIR") ?? join(places.home, ".claude");

export const claudeUser = (places: Places): Location => skillsIn("user", "claude", userFolder(places));

export const claudeManaged = ({ system, workspace }: Places): Location =>
  skillsIn(
    "managed",
    "claude",
    system,
    MANAGED[workspace.platform ?? process.platform] ?? "etc/claude-code",
    ".claude",
  );

export function claudeCommands(places: Places, scope: "project" | "user"): Location[] {
  const folders =
    scope === "user" ? [userFolder(places)] : places.folders.map((folder) => join(folder, ".claude"));
  return folders.map((folder) => ({ scope, owner: "claude", path: join(folder, "commands"), flat: true }));
}

/** Unlike the others, Claude Code lets a personal skill beat the project's. */
export const claude: Convention = {
  reading: { placeAliases: true },
  locations: (places) => [
    claudeManaged(places),
    claudeUser(places),
    ...dotFolders("project", places.folders, ["claude"]),
    ...claudeCommands(places, "user"),
    ...claudeCommands(places, "project"),
    { scope: "project", owner: "claude", path: places.root, nested: [".claude"] },
  ],
};
