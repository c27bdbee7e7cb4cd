import { readdirSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import {
  type Diagnostic,
  diagnosticsOf,
  errorMessage,
  SaddleryError,
  type Workspace,
} from "@saddlery/contracts";
import { type Catalog, createCatalog, parseSkill, type Skill, type SkillRules } from "@saddlery/skills-core";
import { type ConventionName, conventionSources, skillDirectory } from "@saddlery/skills-fs";
import { createRenderer } from "@saddlery/skills-template";
import { expandPath, findProject, loadSettings, readText } from "@saddlery/workspace";
import { annotationOf } from "../check/annotations.js";
import { checkContents } from "../check/contents.js";
import { lookalikes } from "../check/lookalikes.js";
import type { SkillText } from "../check/skill-text.js";
import type { CommandContext } from "../context.js";
import { hostSettings } from "../settings.js";
import type { CatalogFlags } from "./host.js";

interface Flags extends CatalogFlags {
  strict?: boolean;
  format: "text" | "github";
  maxWarnings?: string;
}

/** What loading some skills has shown. */
interface Loaded {
  checked: number;
  diagnostics: readonly Diagnostic[];
  /** The skill files that loaded. For a skill that has a folder, `listed` gives access to its other files. */
  files: { path: string; listed?: Skill; isShadowed?: boolean }[];
}

function filesOf(catalog: Catalog): Loaded["files"] {
  const winners = new Set(catalog.list().map(({ path }) => path));
  const all = catalog.list().flatMap((skill) => [skill, ...catalog.shadowed(skill.name)]);
  const byPath = new Map(all.map((skill) => [skill.path, skill]));
  return [...byPath].flatMap(([path, listed]) =>
    path ? { path, listed, isShadowed: !winners.has(path) } : [],
  );
}

async function parseFile(path: string, rules: SkillRules): Promise<Diagnostic[]> {
  return (await parseSkill(readText(path) ?? "", { path, rules })).diagnostics;
}

async function loadFile(path: string, rules: SkillRules): Promise<Loaded> {
  const hasFolder = basename(path).toLowerCase() === "skill.md";
  const { skills = [] } = hasFolder ? await skillDirectory(dirname(path)).load() : {};
  const listed = skills.find((skill) => skill.folder === dirname(path));
  return { checked: 1, diagnostics: await parseFile(path, rules), files: [{ path, listed }] };
}

async function loadPath(path: string, rules: SkillRules): Promise<Loaded> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new SaddleryError("file-not-found", `There is no ${path}.`);
  if (!stats.isDirectory()) return loadFile(path, rules);
  const own = readdirSync(path).find((name) => name.toLowerCase() === "skill.md");
  if (own) return loadPath(`${path}/${own}`, rules);
  const catalog = await createCatalog({ sources: [skillDirectory(path, { rules })] });
  const loaded = catalog.list().reduce((total, { name }) => total + 1 + catalog.shadowed(name).length, 0);
  // Also load leniently, so that a skill that the standard rejects still has its contents checked.
  const lenient = rules === "lenient" ? catalog : await createCatalog({ sources: [skillDirectory(path)] });
  return {
    checked: loaded + catalog.refused.length,
    diagnostics: diagnosticsOf(catalog),
    files: filesOf(lenient),
  };
}

async function loadProject(workspace: Workspace, flags: CatalogFlags, rules: SkillRules): Promise<Loaded> {
  const { settings, diagnostics: ofSettings } = await hostSettings({
    workspace,
    convention: flags.convention,
  });
  const convention = (settings.convention ?? "all") as ConventionName;
  const found = await conventionSources(convention, workspace, { dirs: flags.dir });
  const { skillDirs = [] } = (await loadSettings({ workspace })).project;
  // A check must not depend on the skills that its author keeps in the home folder.
  const catalog = await createCatalog({
    sources: [
      ...found.filter(({ scope }) => scope === "host"),
      ...skillDirs.map((dir) => skillDirectory(dir, { scope: "project", convention })),
      ...found.filter(({ scope }) => scope === "project"),
    ],
  });
  const unread = ofSettings.filter(
    ({ severity, message }) => severity === "error" || message.startsWith("skillDirs"),
  );
  const files = filesOf(catalog);
  const checked = files.length + catalog.refused.length;
  if (rules === "lenient") return { checked, files, diagnostics: [...unread, ...diagnosticsOf(catalog)] };
  const paths = new Set(files.map(({ path }) => path));
  const strict = await Promise.all([...paths].map((path) => parseFile(path, rules)));
  const others = diagnosticsOf(catalog).filter(
    ({ path = "", code }) => !paths.has(path) || code === "skill-shadowed",
  );
  return { checked, files, diagnostics: [...unread, ...others, ...strict.flat()] };
}

/** Finds authoring mistakes that do not stop a skill from loading. */
async function mistakesIn(files: Loaded["files"], workspace: Workspace): Promise<Diagnostic[]> {
  const renderer = createRenderer();
  const diagnostics: Diagnostic[] = [];
  const offered: SkillText[] = [];
  try {
    for (const { path, listed, isShadowed } of files) {
      try {
        const text = readText(path) ?? "";
        const { skill } = await parseSkill(text, { path });
        if (!skill) continue;
        const file = { path, text, skill, body: await skill.body() };
        diagnostics.push(...(await checkContents(file, listed, { workspace, renderer })));
        if (!isShadowed) offered.push(file);
      } catch (error) {
        // Listing a skill reads only its frontmatter, so reading the whole file can still fail, as when it is too
        // large.
        const code = error instanceof SaddleryError ? error.code : "file-unreadable";
        diagnostics.push({ code, severity: "error", path, message: errorMessage(error) });
      }
    }
  } finally {
    renderer.close();
  }
  return [...diagnostics, ...(await lookalikes(offered))];
}

function warningsAllowed({ maxWarnings, strict }: Flags): number {
  if (maxWarnings === undefined) return strict ? 0 : Number.POSITIVE_INFINITY;
  if (/^\d+$/.test(maxWarnings)) return Number(maxWarnings);
  throw new SaddleryError("usage", "--max-warnings takes a whole number.");
}

export async function check(
  { workspace, terminal, json, args: [path] }: CommandContext,
  flags: Flags,
): Promise<number> {
  const { format } = flags;
  if (format === "github" && json)
    throw new SaddleryError("usage", "--format takes text or github, and does not go with --json.");
  const maxWarnings = warningsAllowed(flags);
  const rules = flags.strict ? "standard" : "lenient";
  const loaded = await (path
    ? loadPath(expandPath(path, workspace), rules)
    : loadProject(workspace, flags, rules));
  const { checked } = loaded;
  const diagnostics = [...loaded.diagnostics, ...(await mistakesIn(loaded.files, workspace))];
  const [errors = 0, warnings = 0] = ["error", "warning"].map(
    (level) => diagnostics.filter(({ severity }) => severity === level).length,
  );
  const ok = checked > 0 && errors === 0 && warnings <= maxWarnings;
  if (json) {
    terminal.json({ ok, checked, diagnostics });
    return ok ? 0 : 1;
  }
  const checkout = workspace.env.GITHUB_WORKSPACE || findProject(workspace).root;
  if (format === "github") for (const item of diagnostics) terminal.line(annotationOf(item, checkout));
  else terminal.diagnostics(diagnostics);
  terminal.line(
    checked > 0
      ? `Skills checked: ${checked}. Errors: ${errors}. Warnings: ${warnings}.`
      : "Found no skill to check.",
  );
  return ok ? 0 : 1;
}
