import { join } from "node:path";
import { clientProfiles } from "@saddlery/clients";
import { type Diagnostic, isRecord, type Workspace } from "@saddlery/contracts";
import { expandPath, type Files, readFiles } from "@saddlery/workspace";
import { type MarketplaceSource, sourceOf } from "./marketplace-source.js";
import { type Data, failure, textOf } from "./reading/data-file.js";
import { openFolder } from "./reading/folder.js";
import type { PluginFolder } from "./types.js";

/** One plugin that a marketplace lists. */
export interface MarketplaceEntry {
  name: string;
  description?: string;
  /** The entry as written in the marketplace file. Pass it to `readPlugin` as the `entry` option. */
  entry: Record<string, unknown>;
  source: MarketplaceSource;
}

/** A list of plugins, and of where each comes from. */
export interface Marketplace {
  name: string;
  /** The real path of its folder. */
  root: string;
  /** The file that has the list. */
  path: string;
  entries: MarketplaceEntry[];
}

function marketplaceIn(files: Files, { root, report }: PluginFolder, path: string, data: Data): Marketplace {
  const name = textOf(data.name);
  if (!name || !Array.isArray(data.plugins))
    throw new Error(`${path} must give a "name" and a list of "plugins".`);
  const pluginRoot = textOf(isRecord(data.metadata) && data.metadata.pluginRoot) ?? ".";
  const entries = new Map<string, MarketplaceEntry>();
  for (const [index, entry] of data.plugins.entries()) {
    const own = textOf(isRecord(entry) && entry.name);
    if (!own || entries.has(own)) {
      const message = `Entry ${index + 1} of "plugins" ${own ? `repeats the name "${own}"` : 'has no "name"'}, so it is left out.`;
      report({ code: "marketplace-invalid", severity: "warning", path, message });
      continue;
    }
    const source = sourceOf(files, root, pluginRoot, entry.source);
    entries.set(own, { name: own, description: textOf(entry.description), entry, source });
  }
  return { name, root, path, entries: [...entries.values()] };
}

export async function findMarketplace(
  files: Files,
  place: string,
): Promise<{ marketplace?: Marketplace; diagnostics: Diagnostic[] }> {
  const diagnostics: Diagnostic[] = [];
  try {
    const folder = openFolder(files, place, (diagnostic) => diagnostics.push(diagnostic));
    for (const file of clientProfiles.flatMap(({ pluginFormat }) => pluginFormat?.marketplace ?? [])) {
      const data = await folder.readData(file);
      if (data)
        return { marketplace: marketplaceIn(files, folder, join(folder.root, file), data), diagnostics };
    }
  } catch (error) {
    diagnostics.push(failure(error, place, "marketplace-invalid"));
  }
  return { diagnostics };
}

/**
 * Reads the Claude Code, Codex or Cursor marketplace in a folder. If the folder has none, the result has no
 * `marketplace` and no error.
 */
export async function readMarketplace(
  folder: string,
  { workspace, signal }: { workspace: Workspace; signal?: AbortSignal },
): Promise<{ marketplace?: Marketplace; diagnostics: Diagnostic[] }> {
  return readFiles(workspace, (files) => findMarketplace(files, expandPath(folder, workspace)), { signal });
}
