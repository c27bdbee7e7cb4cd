// Loads the file of one plugin part. Both the listing of a plugin's parts and the sources for a host use this code.
import { basename } from "node:path";
import { type Diagnostic, SaddleryError, type Workspace } from "@saddlery/contracts";
import { asBoolean, asText, parseFrontmatter } from "@saddlery/frontmatter";
import { parseRole, type Role } from "@saddlery/roles";
import type { Skill } from "@saddlery/skills-core";
import { loadSkillFile } from "@saddlery/skills-fs";
import { type Files, isInside, readFiles } from "@saddlery/workspace";
import type { Plugin, PluginPart } from "../types.js";
import { failure, listOf, readDataFile, textOf } from "./data-file.js";

/** Where parts are read. */
export interface PartContext {
  plugin: Pick<Plugin, "name" | "root" | "skillRules" | "namesSkillsByFolder">;
  workspace: Workspace;
  signal?: AbortSignal;
}

/** Instructions that a plugin adds: always, for some files, or on request. */
export interface Rule extends PluginPart {
  text: string;
  isAlways: boolean;
  globs: string[];
}

interface Loaded<T> {
  value?: T;
  diagnostics: Diagnostic[];
}

export type PartLoader<T> = (part: PluginPart, context: PartContext) => Promise<Loaded<T>>;

const MARKDOWN = /\.(md|mdc|markdown)$/i;
const TOML = /\.toml$/i;

/**
 * Throws unless a part's file has the expected extension. A plugin's root may be a project, so without this check a
 * part could name its `.env` and put that in a prompt.
 */
function requireEnding(path: string, ending: RegExp): void {
  if (!ending.test(path))
    throw new SaddleryError("plugin-field-ignored", `${path} is no file of instructions, so it is not read.`);
}

/**
 * Reads a part's file after checking that it is inside the plugin. The check runs on every read, since a link can
 * change after the plugin was listed.
 */
async function readInside<T>(
  path: string,
  ending: RegExp,
  { plugin, workspace, signal }: PartContext,
  read: (files: Files, realPath: string) => T | undefined | Promise<T | undefined>,
): Promise<T> {
  const work = async (files: Files): Promise<T> => {
    const realPath = files.realPath(path);
    if (!isInside(plugin.root, realPath))
      throw new SaddleryError("plugin-path-outside", `${path} leads outside the plugin in ${plugin.root}.`);
    requireEnding(realPath, ending);
    const content = await read(files, realPath);
    if (content === undefined) throw new SaddleryError("file-not-found", `${path} is gone.`);
    return content;
  };
  return readFiles(workspace, work, { signal });
}

const readText = (path: string, context: PartContext): Promise<string> =>
  readInside(path, MARKDOWN, context, (files, realPath) => files.readText(realPath));

function withListedName(skill: Skill, plugin: PartContext["plugin"]): Skill {
  if (skill.folder === undefined) return skill;
  const name = basename(skill.folder);
  // A skill at the plugin's root takes the plugin's name instead of the folder's, which is often just a version.
  if (skill.folder === plugin.root) return skill.name === name ? { ...skill, name: plugin.name } : skill;
  return plugin.namesSkillsByFolder && skill.name !== name
    ? { ...skill, name, aliases: [skill.name] }
    : skill;
}

export const loadSkill: PartLoader<Skill> = async ({ path }, { plugin, workspace, signal }) => {
  requireEnding(path, MARKDOWN);
  const options = { workspace, signal, rules: plugin.skillRules, confinedTo: plugin.root };
  const { skill, diagnostics } = await loadSkillFile(path, options);
  return { value: skill && withListedName(skill, plugin), diagnostics };
};

/** Loads a TOML command as a skill that only the user can invoke. Its `{{args}}` placeholder becomes `$ARGUMENTS`. */
const loadTomlCommand: PartLoader<Skill> = async ({ name, path }, context) => {
  const data = await readInside(path, TOML, context, readDataFile);
  const prompt = textOf(data.prompt);
  if (!prompt) throw new SaddleryError("skill-invalid", 'A command must have a "prompt".');
  const description = textOf(data.description) ?? `The command ${name}`;
  const body = async (): Promise<string> => prompt.replaceAll("{{args}}", () => "$ARGUMENTS");
  const message = "The shell commands and files that this prompt embeds stay as text.";
  return {
    value: { name, description, path, body, disableModelInvocation: true },
    diagnostics: /[!@]\{/.test(prompt)
      ? [{ code: "plugin-field-ignored", severity: "info", path, message }]
      : [],
  };
};

/** Loads a command as a skill that is named after its file. */
export const loadCommand: PartLoader<Skill> = async (part, context) => {
  if (TOML.test(part.path)) return loadTomlCommand(part, context);
  const { value, diagnostics } = await loadSkill(part, context);
  const name = part.name.replace(/:SKILL$/, "");
  return { value: value && { ...value, name }, diagnostics };
};

export const loadRole: PartLoader<Role> = async ({ name, path }, context) => {
  const { role, diagnostics } = await parseRole(await readText(path, context), { path });
  const folders = name.slice(0, name.lastIndexOf(":") + 1);
  return { value: role && { ...role, name: folders + role.name }, diagnostics };
};

export const loadRule: PartLoader<Rule> = async ({ name, path }, context) => {
  const text = await readText(path, context);
  const { header, body, diagnostics } = await parseFrontmatter(text, { path, textFields: ["description"] });
  if (diagnostics.some(({ severity }) => severity === "error")) return { diagnostics };
  const globs = listOf(header?.globs)
    // A comma inside braces belongs to its pattern.
    .flatMap((item) => String(item).match(/(?:\{[^{}]*\}|[^,])+/g) ?? [])
    .map((glob) => glob.trim())
    .filter(Boolean);
  const isAlways = asBoolean(header?.alwaysApply) ?? (!path.endsWith(".mdc") && globs.length === 0);
  const description = asText(header?.description);
  return { value: { name, description, path, text: body, isAlways, globs }, diagnostics };
};

/** Wraps a loader to transform what it loads. If `change` throws, only that part fails. */
export function changing<T>(load: PartLoader<T>, change: (value: T) => T): PartLoader<T> {
  return async (part, context) => {
    const { value, diagnostics } = await load(part, context);
    return { value: value && change(value), diagnostics };
  };
}

const READ_AT_ONCE = 64;

/** Loads parts in order. One that fails is reported and skipped. */
export async function loadAll<T>(
  parts: readonly PluginPart[],
  load: PartLoader<T>,
  context: PartContext,
): Promise<{ values: T[]; diagnostics: Diagnostic[] }> {
  const results: Loaded<T>[] = [];
  const attempt = (part: PluginPart): Promise<Loaded<T>> =>
    load(part, context).catch((error: unknown) => ({ diagnostics: [failure(error, part.path)] }));
  for (let start = 0; start < parts.length; start += READ_AT_ONCE) {
    results.push(...(await Promise.all(parts.slice(start, start + READ_AT_ONCE).map(attempt))));
    context.signal?.throwIfAborted();
  }
  return {
    values: results.flatMap(({ value }) => (value === undefined ? [] : [value])),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
  };
}
