import { existsSync, readdirSync, statSync } from "node:fs";
import { type Diagnostic, SaddleryError, type Workspace } from "@saddlery/contracts";
import { createHost } from "@saddlery/host";
import {
  type Catalog,
  type CatalogSkill,
  createCatalog,
  parseSkill,
  type SkillRules,
} from "@saddlery/skills-core";
import { type ConventionName, conventionSources, skillDirectory } from "@saddlery/skills-fs";
import { expandPath, readText } from "@saddlery/workspace";
import type { CommandContext } from "./context.js";

export interface CatalogFlags {
  convention?: ConventionName;
  dir?: string[];
}

export async function openCatalog(workspace: Workspace, { convention, dir }: CatalogFlags): Promise<Catalog> {
  const { catalog, close } = await createHost({
    workspace,
    convention,
    skillDirs: dir,
    clients: [],
    watch: false,
  });
  await close();
  return catalog;
}

export async function list(
  { workspace, terminal, json }: CommandContext,
  flags: CatalogFlags,
): Promise<void> {
  const catalog = await openCatalog(workspace, flags);
  const absent = (flags.dir ?? [])
    .map((dir) => expandPath(dir, workspace))
    .filter((path) => !existsSync(path));
  const diagnostics: Diagnostic[] = [
    ...absent.map(
      (path): Diagnostic => ({
        code: "folder-missing",
        severity: "info",
        path,
        message: "There is no such folder, so it gives no skills.",
      }),
    ),
    ...catalog.diagnostics,
  ];
  if (json) return terminal.json({ skills: catalog.list(), diagnostics });
  if (catalog.list().length === 0)
    terminal.note('No skills here. Start one with "saddlery skills new NAME".');
  else {
    const rows = catalog.list().map(({ name, origin, description }) => [name, origin.scope, description]);
    terminal.table([["name", "scope", "description"], ...rows], ["name", "text", "text"]);
  }
  terminal.diagnostics(diagnostics);
}

export async function why(
  { workspace, terminal, json, args: [name = ""] }: CommandContext,
  flags: CatalogFlags,
): Promise<number> {
  const catalog = await openCatalog(workspace, flags);
  const winner = catalog.get(name);
  const shadowed = catalog.shadowed(name);
  const refused = catalog.refused.filter((item) => item.name === name || item.name === winner?.name);
  const paths = [winner, ...shadowed, ...refused].map((item) => item?.path);
  const diagnostics = catalog.diagnostics.filter(
    ({ path, code }) => path && paths.includes(path) && !/shadowed|duplicate/.test(code),
  );
  const place = ({ path, origin }: CatalogSkill): string =>
    `${path ? terminal.path(path) : origin.source} (${origin.scope})`;
  if (json) terminal.json({ winner: winner ?? null, shadowed, refused, diagnostics });
  else {
    terminal.line(
      winner
        ? `wins      ${place(winner)}`
        : `There is no skill "${name}" under the convention ${flags.convention ?? "all"}.`,
    );
    for (const skill of shadowed) terminal.line(`shadowed  ${place(skill)}`);
    for (const { path = "", reason } of refused) terminal.line(`refused   ${terminal.path(path)}: ${reason}`);
    terminal.diagnostics(diagnostics.filter(({ severity }) => severity !== "error"));
  }
  return winner ? 0 : 1;
}

async function checkPath(
  path: string,
  rules: SkillRules,
): Promise<{ checked: number; diagnostics: readonly Diagnostic[] }> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new SaddleryError("file-not-found", `There is no ${path}.`);
  const own = stats.isDirectory()
    ? readdirSync(path).find((name) => name.toLowerCase() === "skill.md")
    : undefined;
  if (own) return checkPath(`${path}/${own}`, rules);
  if (!stats.isDirectory())
    return { checked: 1, diagnostics: (await parseSkill(readText(path) ?? "", { path, rules })).diagnostics };
  const catalog = await createCatalog({ sources: [skillDirectory(path, { rules })] });
  const loaded = catalog.list().reduce((total, { name }) => total + 1 + catalog.shadowed(name).length, 0);
  return { checked: loaded + catalog.refused.length, diagnostics: catalog.diagnostics };
}

async function checkProject(
  workspace: Workspace,
  flags: CatalogFlags,
  rules: SkillRules,
): ReturnType<typeof checkPath> {
  const sources = await conventionSources(flags.convention ?? "all", workspace, { dirs: flags.dir });
  // A check must not depend on what its author keeps in the home folder.
  const catalog = await createCatalog({
    sources: sources.filter(({ scope }) => scope === "project" || scope === "host"),
  });
  const paths = catalog
    .list()
    .flatMap((skill) => [skill, ...catalog.shadowed(skill.name)].flatMap(({ path }) => path ?? []));
  const checked = paths.length + catalog.refused.length;
  if (rules === "lenient") return { checked, diagnostics: catalog.diagnostics };
  const strict = await Promise.all(paths.map((path) => checkPath(path, rules)));
  const others = catalog.diagnostics.filter(
    ({ path = "", code }) => !paths.includes(path) || code === "skill-shadowed",
  );
  return { checked, diagnostics: [...others, ...strict.flatMap(({ diagnostics }) => diagnostics)] };
}

export async function check(
  { workspace, terminal, json, args: [path] }: CommandContext,
  flags: CatalogFlags & { strict?: boolean },
): Promise<number> {
  const rules = flags.strict ? "standard" : "lenient";
  const { checked, diagnostics } = await (path
    ? checkPath(expandPath(path, workspace), rules)
    : checkProject(workspace, flags, rules));
  const [errors, warnings] = ["error", "warning"].map(
    (level) => diagnostics.filter(({ severity }) => severity === level).length,
  );
  const ok = checked > 0 && !errors && !(flags.strict && warnings);
  if (json) terminal.json({ ok, checked, diagnostics });
  else {
    terminal.diagnostics(diagnostics);
    terminal.line(
      checked > 0
        ? `Skills checked: ${checked}. Errors: ${errors}. Warnings: ${warnings}.`
        : "Found no skill to check.",
    );
  }
  return ok ? 0 : 1;
}
