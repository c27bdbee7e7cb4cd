import { type Convention, dotFolders } from "./convention.js";

export const aSociety: Convention = {
  reading: { rules: "kebab-case", maxDepth: 1 },
  locations: ({ root }) => dotFolders("project", [root], ["a-society"]),
};
