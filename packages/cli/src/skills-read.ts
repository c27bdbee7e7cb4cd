import { existsSync } from "node:fs";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { createHost, type Host } from "@saddlery/host";
import type { CatalogSkill } from "@saddlery/skills-core";
import type { ConventionName } from "@saddlery/skills-fs";
import { createSkillSession } from "@saddlery/skills-session";
import { expandPath } from "@saddlery/workspace";
import type { CommandContext } from "./context.js";

export interface CatalogFlags {
  convention?: ConventionName;
  dir?: string[];
}

/** A host that has loaded its skills and settings, and holds nothing open. */
export async function loadSkills(workspace: Workspace, { convention, dir }: CatalogFlags): Promise<Host> {
  const host = await createHost({ workspace, convention, skillDirs: dir, clients: [], watch: false });
  await host.close();
  return host;
}

/** Says which skills the permission rules keep from an agent. */
async function denials({ catalog, policy }: Host): Promise<Diagnostic[]> {
  const session = createSkillSession({ catalog, policy });
  await session.tools();
  return session.diagnostics().filter(({ code }) => code === "skill-denied");
}

export async function list(
  { workspace, terminal, json }: CommandContext,
  flags: CatalogFlags,
): Promise<void> {
  const host = await loadSkills(workspace, flags);
  const { catalog } = host;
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
    ...host.diagnostics(),
    ...catalog.diagnostics,
    ...(await denials(host)),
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
  const host = await loadSkills(workspace, flags);
  const { catalog } = host;
  const winner = catalog.get(name);
  const shadowed = catalog.shadowed(name);
  const refused = catalog.refused.filter((item) => item.name === name || item.name === winner?.name);
  const paths = [winner, ...shadowed, ...refused].map((item) => item?.path);
  const ofSkill = [...catalog.diagnostics, ...(await denials(host))].filter(
    ({ path, code }) => path && paths.includes(path) && !/shadowed|duplicate/.test(code),
  );
  const diagnostics = [...host.diagnostics(), ...ofSkill];
  const place = ({ path, origin }: CatalogSkill): string =>
    `${path ? terminal.path(path) : origin.source} (${origin.scope})`;
  if (json) terminal.json({ winner: winner ?? null, shadowed, refused, diagnostics });
  else {
    terminal.line(
      winner
        ? `wins      ${place(winner)}`
        : `There is no skill "${name}" under the convention ${host.settings().convention ?? "all"}.`,
    );
    for (const skill of shadowed) terminal.line(`shadowed  ${place(skill)}`);
    for (const { path = "", reason } of refused) terminal.line(`refused   ${terminal.path(path)}: ${reason}`);
    terminal.diagnostics([...host.diagnostics(), ...ofSkill.filter(({ severity }) => severity !== "error")]);
  }
  return winner ? 0 : 1;
}
