import { join, sep } from "node:path";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { loadSettings, projectRoot, readFiles, userFolders } from "@saddlery/workspace";
import { findInstalls } from "./installs/find-installs.js";
import type { Install } from "./installs/install.js";
import type { LoadedPlugin, LoadedPlugins, LoadPluginsOptions } from "./load-types.js";
import { readInstalls } from "./read-installs.js";
import { failure } from "./reading/data-file.js";
import { serverEntriesOf } from "./servers/server-entries.js";
import { readStoredValues, valuesOf } from "./setting-values.js";
import { standingOf } from "./switches.js";
import type { Plugin } from "./types.js";

async function dataFolderOf(
  { name }: Plugin,
  { id, dataFolder }: Install,
  workspace: Workspace,
): Promise<string> {
  if (dataFolder) return dataFolder;
  const { createHash } = await import("node:crypto");
  // Include a hash of the id, so that a project's plugin cannot get the data of another plugin with the same name.
  const hash = createHash("sha256").update(id).digest("hex").slice(0, 12);
  return join(userFolders(workspace).state, "plugin-data", `${name}-${hash}`);
}

function publicValues(
  { root, variables, settings }: Plugin,
  folders: { data: string; project: string },
  values: ReadonlyMap<string, string>,
): Record<string, string> {
  const standingFor = (names: readonly string[] = [], value: string): string[][] =>
    names.map((name) => [name, value]);
  const open = settings.filter(({ key, isSecret }) => !isSecret && values.has(key));
  return Object.fromEntries([
    ...open.map(({ key }) => [(variables.settingPrefix ?? "") + key, values.get(key)]),
    ...standingFor(variables.root, root),
    ...standingFor(variables.data, folders.data),
    ...standingFor(variables.project, folders.project),
    ...standingFor(variables.separator, sep),
  ]);
}

/**
 * Finds and reads a workspace's plugins: those in `pluginDirs`, in `.agents/plugins` of the project and of the home
 * folder, and those that the chosen clients have installed. Of two with one name, the first that is on wins.
 */
export async function loadPlugins(options: LoadPluginsOptions): Promise<LoadedPlugins> {
  const { workspace, signal } = options;
  const layers = options.settings ?? (await loadSettings({ workspace, signal }));
  const { installs, diagnostics } = await readFiles(
    workspace,
    (files) => findInstalls(files, options, layers),
    { signal },
  );
  const report = (diagnostic: Diagnostic): void => void diagnostics.push(diagnostic);
  const read = await readInstalls(installs, options);
  const project = await projectRoot(workspace);
  let stored: Record<string, string> = {};
  try {
    if (read.some(({ plugin }) => plugin?.settings.length)) stored = await readStoredValues(options);
  } catch (error) {
    report(failure(error, userFolders(workspace).config, "store-damaged"));
  }

  const plugins: LoadedPlugin[] = [];
  for (const { plugin: found, install, diagnostics: ofPlugin } of read) {
    if (!found) {
      diagnostics.push(...ofPlugin);
      continue;
    }
    const namesakes = plugins.filter(({ name }) => name === found.name);
    const standing = standingOf(found, install, options, layers);
    const isRepeat = namesakes.some(({ root, state }) => root === found.root && state === standing.state);
    if (isRepeat) continue;
    const values = valuesOf(install.id, found.settings, stored, install.values);
    const dataFolder = await dataFolderOf(found, install, workspace);
    const plugin: LoadedPlugin = {
      ...found,
      ...standing,
      id: install.id,
      client: install.client?.name,
      dataFolder,
      values: publicValues(found, { data: dataFolder, project }, values),
      configured: [...values.keys()],
      serverEntries: [],
    };
    plugins.push(plugin);
    if (plugin.state === "off") continue;
    const winner = namesakes.find(({ state }) => state === "on");
    if (winner) {
      plugin.state = "shadowed";
      plugin.reason = `the one in ${winner.root} has its name`;
      const message = `The plugin "${plugin.name}" is shadowed by the one in ${winner.root}.`;
      report({ code: "plugin-shadowed", severity: "warning", path: plugin.root, message });
      continue;
    }
    diagnostics.push(...ofPlugin);
    plugin.serverEntries = await serverEntriesOf({ plugin, install, values, options, report });
  }
  return { plugins, folderRequests: read.flatMap(({ request }) => request ?? []), diagnostics };
}
