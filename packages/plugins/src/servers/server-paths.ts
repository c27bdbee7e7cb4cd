import { isAbsolute, join, sep } from "node:path";
import type { PluginVariables } from "@saddlery/clients";
import { errorMessage } from "@saddlery/contracts";
import { type Files, isInside } from "@saddlery/workspace";
import type { PluginFolder, PluginServer } from "../types.js";
import { textsAfter } from "../variables.js";

/** Whether the text after a variable extends the folder's name, as in `${ROOT}-old`, which names a sibling folder. */
const namesSibling = (rest: string): boolean => /^[\p{L}\p{N}_.-]/u.test(rest);

function leavesPlugin(
  files: Files,
  root: string,
  variables: PluginVariables,
  config: PluginServer["config"],
): boolean {
  const { command = "", cwd = "", envFile = "", args = [] } = config;
  const separators = (variables.separator ?? []).map((variable) => `\${${variable}}`);
  const texts = [command, cwd, envFile, ...args].map((text) =>
    separators.reduce((filled, reference) => filled.replaceAll(reference, sep), text),
  );
  const leavesRoot = texts
    .flatMap((text) => textsAfter(text, variables.root))
    .some((rest) => namesSibling(rest) || (isAbsolute(rest) && !isInside(root, files.realPath(root + rest))));
  const leavesData = texts
    .flatMap((text) => textsAfter(text, variables.data))
    .some((rest) => namesSibling(rest) || join(".", rest).split(sep)[0] === "..");
  return leavesRoot || leavesData;
}

/**
 * Checks that no path in a server's command, folder or arguments starts from the plugin's folder and then leaves it. If
 * one does, it reports that and returns false.
 */
export function staysInside(
  files: Files,
  { root, report }: PluginFolder,
  variables: PluginVariables,
  { name, config, path }: PluginServer,
): boolean {
  const skip = (code: string, reason: string): void =>
    report({ code, severity: "error", path, message: `The server "${name}" was skipped: ${reason}` });
  try {
    if (!leavesPlugin(files, root, variables, config)) return true;
    skip("plugin-path-outside", "one of its paths leads outside the plugin.");
  } catch (error) {
    skip("server-invalid", `one of its paths cannot be followed. ${errorMessage(error)}`);
  }
  return false;
}
