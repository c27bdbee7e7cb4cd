import { type Convention, dotFolders, fromEnv, type Places } from "./convention.js";

export const geminiHome = (places: Places): string => fromEnv(places, "GEMINI_CLI_HOME") ?? places.home;

export const gemini: Convention = {
  reading: { maxDepth: 1 },
  locations: (places) => [
    ...dotFolders("project", [places.root], ["agents", "gemini"]),
    ...dotFolders("user", [geminiHome(places)], ["agents", "gemini"]),
  ],
};
