// The folder that a project's server starts in.
import { isAbsolute, join } from "node:path";
import { type McpServerConfig, transportOf } from "@saddlery/contracts";
import type { PlaceFinder } from "@saddlery/workspace";
import { startsAtHome } from "./home-folder.js";
import type { Source } from "./sources.js";

const isRooted = (path: string): boolean => isAbsolute(path) || path.startsWith("${") || startsAtHome(path);
/**
 * Whether a path is independent of the working folder. A variable is assumed to hold an absolute path, unless its
 * default shows otherwise, as in `${DIR:-.}/tea.js`.
 */
const isFixed = (path: string): boolean => isRooted(path.replace(/^(?:\$\{\w+:-)+/, ""));

/** Whether a word looks like a relative path, such as `./data`, `dist/index.js`, `server.py` or `--config=tea.json`. */
function mayBeRelativePath(word: string): boolean {
  const value = word.slice(word.indexOf("=") + 1);
  return !isFixed(value) && !value.includes("://") && /[\\/.]/.test(value);
}

/** Whether it runs the same program on the same files from any folder. `npx tea` and `python -m tea` do not. */
function worksAnywhere({
  command = "",
  args = [],
  env = {},
  cwd = "/",
  envFile = "/",
}: McpServerConfig): boolean {
  // A program with an absolute path may still look up the real one by a name, as `/usr/bin/npx -y tea` does.
  const operand = args.find((word) => !word.startsWith("-")) ?? "/";
  const namesProgram = isFixed(args[0] ?? "") || (isFixed(command) && isFixed(operand));
  const namesRelativePath =
    [command, ...args].some(mayBeRelativePath) ||
    Object.values(env).some((value) => /^\.\.?(?:$|[\\/])/.test(value));
  return namesProgram && isFixed(cwd) && isFixed(envFile) && !namesRelativePath;
}

/**
 * Chooses the folder that a server starts in. Some clients start every server in the current folder, wherever its file
 * is. We do the same if the caller named the client, or if the folder cannot change what runs. Otherwise the server
 * starts in its location's own folder.
 */
export function folderFor(
  { format, location }: Pick<Source, "format" | "location">,
  config: McpServerConfig,
  find: PlaceFinder,
  isNamed: boolean,
): string | undefined {
  const moves = location.folder !== undefined && format.profile?.startsIn === "cwd";
  return moves && (isNamed || worksAnywhere(config)) ? find({ in: "cwd" })[0]?.path : location.folder;
}

/**
 * Resolves a stdio server's relative or missing `cwd` against `folder`, so that it runs there wherever the agent works.
 */
export function inFolder(config: McpServerConfig, folder: string | undefined): McpServerConfig {
  const { cwd = "" } = config;
  const isPlaced = folder === undefined || transportOf(config) !== "stdio" || isRooted(cwd);
  return isPlaced ? config : { ...config, cwd: join(folder, cwd) };
}
