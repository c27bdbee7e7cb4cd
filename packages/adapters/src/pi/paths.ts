import { fileURLToPath } from "node:url";
import { resolveFrom } from "../paths.js";

/** The spellings that macOS gives to file names, which pi tries when the one that it was given does not exist. */
function macSpellings(path: string): string[] {
  const spellings = [path, path.normalize("NFD")];
  const curly = spellings.map((spelling) => spelling.replaceAll("'", "\u2019"));
  return [...spellings, ...curly, path.replace(/ (?=[AP]M\.)/gi, "\u202f")];
}

/** Lists every file that pi may open for a path or file URL. pi also tries replacing Unicode spaces with plain ones. */
export function pathsPiMayOpen(given: string, cwd: string): string[] {
  const path = given.startsWith("file://") ? fileURLToPath(given) : given;
  const spellings = [path, path.replace(/\p{Zs}/gu, " ")].flatMap(macSpellings);
  return [...new Set(spellings)].map((spelling) => resolveFrom(cwd, spelling));
}
