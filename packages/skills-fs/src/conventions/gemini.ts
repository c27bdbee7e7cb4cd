import { folderFromEnv } from "@saddlery/workspace";
import { type Convention, dotFolders, type Places } from "./convention.js";

export const geminiHome = (places: Places): string =>
  folderFromEnv(places.workspace, "GEMINI_CLI_HOME") ?? places.home;

export const gemini: Convention = {
  reading: { maxDepth: 1 },
  locations: (places) => [
    ...dotFolders("project", [places.root], ["agents", "gemini"]),
    ...dotFolders("user", [geminiHome(places)], ["agents", "gemini"]),
  ],
};
