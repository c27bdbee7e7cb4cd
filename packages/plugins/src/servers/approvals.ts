// Ties the approval of a plugin's servers to all of its files, since any of them may be code that a server runs.
import { join, relative, sep } from "node:path";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import {
  type Approval,
  type Files,
  isInside,
  openTrustStore,
  readFiles,
  type TrustStore,
} from "@saddlery/workspace";
import type { Plugin, PluginServer } from "../types.js";
import { mapTexts } from "../variables.js";

/** How a plugin's content is hashed. */
export interface PluginApprovalOptions {
  workspace: Workspace;
  /** Entries in the plugin's root to leave out of the hash. `.git` is always left out. */
  ignore?: readonly string[];
  /** `maxEntries` and `maxBytes` limit how much is hashed. Defaults: 200,000 entries and 512 MiB. */
  maxEntries?: number;
  maxBytes?: number;
  signal?: AbortSignal;
}

async function contentHash(files: Files, root: string, options: PluginApprovalOptions): Promise<string> {
  const { ignore = [], maxEntries = 200_000, maxBytes = 512 * 1024 * 1024 } = options;
  const { createHash } = await import("node:crypto");
  const hash = createHash("sha256");
  const fromRoot = (path: string): string => relative(root, path).replaceAll(sep, "/");
  const left = { entries: maxEntries, bytes: maxBytes };
  const folders = [root];
  for (const folder of folders) {
    for (const { name, type } of files.list(folder) ?? []) {
      if (folder === root && (name === ".git" || ignore.includes(name))) continue;
      const path = join(folder, name);
      left.entries--;
      if (type === "file") left.bytes -= files.stat(path)?.size ?? 0;
      if (left.entries < 0 || left.bytes < 0)
        throw new SaddleryError(
          "plugin-too-large",
          `${root} is over the limit of ${maxEntries} entries or ${maxBytes} bytes, so its servers cannot be approved.`,
        );
      if (type === "directory") folders.push(path);
      if (type === "link") {
        const target = files.realPath(path);
        hash.update(JSON.stringify([fromRoot(path), isInside(root, target) ? fromRoot(target) : target]));
      }
      if (type === "file") {
        const bytes = files.readBytes(path, { maxBytes }) ?? new Uint8Array();
        hash.update(JSON.stringify([fromRoot(path), bytes.length]));
        hash.update(bytes);
      }
    }
  }
  return hash.digest("hex");
}

/** The name that a plugin's server has in a host. Its tools are then named as Claude Code names them. */
export const serverNameOf = (plugin: Plugin, server: PluginServer): string =>
  `plugin_${plugin.name}_${server.name}`.replace(/[^\w-]/g, "_");

/**
 * Returns the approvals to give a trust store for a plugin's servers, one per server and in the same order. They stay
 * valid if the plugin's folder moves, and lapse when any of its files changes.
 */
export async function pluginApprovals(plugin: Plugin, options: PluginApprovalOptions): Promise<Approval[]> {
  if (plugin.servers.length === 0) return [];
  const { root } = plugin;
  const hash = await readFiles(options.workspace, (files) => contentHash(files, root, options), options);
  const withoutRoot = (text: string): string =>
    text.startsWith(root) ? `<root>${text.slice(root.length)}` : text;
  // Include the settings, since their defaults affect what runs. A marketplace entry can declare them, and the hash of
  // the files does not cover that entry.
  const settings = plugin.settings.map(({ key, isSecret, default: value }) => [key, isSecret, value]);
  return plugin.servers.map((server) => ({
    id: `plugin:${plugin.name}:${server.name}`,
    content: { config: mapTexts(server.config, withoutRoot), settings, files: hash },
  }));
}

/**
 * Opens the trust store for a plugin's approvals. Approvals of the user's plugins apply in every project, unless the
 * workspace has an `fs`.
 */
export function pluginTrustStore(workspace: Workspace, scope: "project" | "user"): TrustStore {
  const isEverywhere = scope === "user" && !workspace.fs;
  return openTrustStore(isEverywhere ? { ...workspace, cwd: workspace.home } : workspace);
}
