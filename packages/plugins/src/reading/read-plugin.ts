import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { expandPath, type Files, readFiles } from "@saddlery/workspace";
import { pluginFormats } from "../formats/index.js";
import { staysInside } from "../servers/server-paths.js";
import type { Plugin, PluginDefinition, PluginFolder, PluginFormat, PluginPart } from "../types.js";
import { failure } from "./data-file.js";
import { openFolder } from "./folder.js";
import { loadAll, loadCommand, loadRole, loadRule, loadSkill, type PartLoader } from "./load-parts.js";
import { namedFiles, skillFiles } from "./part-files.js";

/** How a plugin's folder is read. */
export interface ReadPluginOptions {
  workspace: Workspace;
  /** The formats to try, in order. The first that recognizes the folder reads it. Default: `pluginFormats()`. */
  formats?: readonly PluginFormat[];
  /** The plugin's entry in its marketplace, as written. Default: `.saddlery-plugin/entry.json` in the folder. */
  entry?: Record<string, unknown>;
  signal?: AbortSignal;
}

/** The result of `readPlugin`. `plugin` is absent if the folder is not a plugin, or is too broken to load at all. */
export interface ReadPlugin {
  plugin?: Plugin;
  diagnostics: Diagnostic[];
}

/** A plugin's name becomes part of skill, tool and folder names. It has no colon, which separates it from a skill's. */
const USABLE_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,127}$/u;

function outline(files: Files, folder: PluginFolder, format: string, definition: PluginDefinition): Plugin {
  const { name, version, description, servers = [], hooks = [], notRun = [], variables = {} } = definition;
  if (!USABLE_NAME.test(name))
    throw new Error(`${JSON.stringify(name)} cannot name a plugin. Use letters, digits, "-", "_" and ".".`);
  const partsIn = (places: string[] = [], find: (place: string) => PluginPart[]): PluginPart[] => [
    ...new Map(places.flatMap(find).map((part) => [part.path, part])).values(),
  ];
  const named = (places: string[] | undefined, pattern: RegExp): PluginPart[] =>
    partsIn(places, (place) => namedFiles(files, folder, place, pattern));
  const hookFiles = [...new Set(hooks.map(({ path }) => path))];
  return {
    name,
    version,
    description,
    root: folder.root,
    format,
    isOnByDefault: definition.isOnByDefault ?? true,
    skills: partsIn(definition.skills, (place) => skillFiles(folder, place)),
    commands: named(definition.commands, /\.(md|toml)$/i),
    roles: named(definition.roles, /^(?!readme\.).*\.md$/i),
    rules: named(definition.rules, /^(?!readme\.).*\.mdc?$/i),
    servers: servers.filter((server) => staysInside(files, folder, variables, server)),
    hooks,
    settings: definition.settings ?? [],
    notRun: [...hookFiles.map((path) => ({ what: "hooks", path })), ...notRun],
    variables,
    namesSkillsByFolder: definition.namesSkillsByFolder,
    skillRules: definition.skillRules ?? "lenient",
  };
}

/** Reads the manifest, and finds the parts' files. */
async function survey(files: Files, place: string, options: ReadPluginOptions): Promise<ReadPlugin> {
  const reported = new Map<string, Diagnostic>();
  const report = (diagnostic: Diagnostic): void => {
    reported.set(JSON.stringify(diagnostic), diagnostic);
  };
  try {
    if (files.stat(place)?.type !== "directory") return { diagnostics: [] };
    const folder = openFolder(files, place, report);
    folder.entry = options.entry ?? (await folder.readData(".saddlery-plugin/entry.json"));
    for (const format of options.formats ?? pluginFormats()) {
      const definition = await format.read(folder);
      if (!definition) continue;
      const plugin = outline(files, folder, format.name, definition);
      return { plugin, diagnostics: [...reported.values()] };
    }
  } catch (error) {
    report(failure(error, place));
  }
  return { diagnostics: [...reported.values()] };
}

/**
 * Reads a folder as a plugin, without running anything. A broken part is reported and skipped, and the promise rejects
 * only when aborted.
 */
export async function readPlugin(folder: string, options: ReadPluginOptions): Promise<ReadPlugin> {
  const { workspace, signal } = options;
  const place = expandPath(folder, workspace);
  const { plugin, diagnostics } = await readFiles(workspace, (files) => survey(files, place, options), {
    signal,
  });
  if (!plugin) return { diagnostics };

  const context = { plugin, workspace, signal };
  async function readable(found: PluginPart[], load: PartLoader<Partial<PluginPart>>): Promise<PluginPart[]> {
    const loaded = await loadAll(found, load, context);
    diagnostics.push(...loaded.diagnostics);
    return loaded.values.map(({ name = "", description, path = "" }) => ({ name, description, path }));
  }
  plugin.skills = await readable(plugin.skills, loadSkill);
  plugin.commands = await readable(plugin.commands, loadCommand);
  plugin.roles = await readable(plugin.roles, loadRole);
  plugin.rules = await readable(plugin.rules, loadRule);
  return { plugin, diagnostics };
}
