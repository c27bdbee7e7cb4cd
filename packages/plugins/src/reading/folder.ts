// Every read of a plugin's files passes here, so that no path or link leaves the plugin.
import { basename, resolve } from "node:path";
import type { Diagnostic } from "@saddlery/contracts";
import { type Files, isInside } from "@saddlery/workspace";
import type { PluginFolder } from "../types.js";
import { failure, readDataFile } from "./data-file.js";

export function openFolder(
  files: Files,
  place: string,
  report: (diagnostic: Diagnostic) => void,
): PluginFolder {
  const root = files.realPath(place);

  const locate: PluginFolder["find"] = (given) => {
    const path = resolve(root, given);
    if (!isInside(root, path) || !isInside(root, files.realPath(path))) {
      const message = `${path} leads outside the plugin in ${root}, so it is not read.`;
      report({ code: "plugin-path-outside", severity: "error", path, message });
      return undefined;
    }
    const type = files.stat(path)?.type;
    if (!type && files.typeOf(path) !== undefined) {
      const message = "This is neither a file nor a folder, nor a link to one, so it is not read.";
      report({ code: "plugin-part-missing", severity: "warning", path, message });
    }
    return type && { path, type };
  };

  /** If a path cannot be examined, only the part that it names is skipped. */
  function attempt<T>(path: string, look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      report(failure(error, resolve(root, path), "file-unreadable"));
      return undefined;
    }
  }

  function namesIn(path: string): string[] {
    const found = locate(path);
    return found?.type === "directory" ? (files.list(found.path) ?? []).map(({ name }) => name) : [];
  }

  return {
    root,
    name: basename(place),
    workspace: files.workspace,
    find: (path) => attempt(path, () => locate(path)),
    report,
    list: (path) => attempt(path, () => namesIn(path)) ?? [],
    async readData(path) {
      // Do not use `attempt` here: a manifest that cannot be examined must reject, and not be mistaken for a missing
      // one.
      const found = locate(path);
      return found && readDataFile(files, found.path);
    },
  };
}
