import { existsSync } from "node:fs";
import type { Diagnostic } from "@saddlery/contracts";
import { diagnosticsOf } from "@saddlery/contracts";
import type { Host, ReportedSkill } from "@saddlery/host";
import { nearestNames } from "@saddlery/search";
import type { Catalog, CatalogSkill, RemoteSkill } from "@saddlery/skills-core";
import { createSkillSession } from "@saddlery/skills-session";
import { expandPath } from "@saddlery/workspace";
import type { CommandContext } from "../context.js";
import { isApproved } from "./approve.js";
import { type CatalogFlags, listFaults, loadServerSkills, withSkills } from "./host.js";
import { whyPluginOff, whyUnasked } from "./obstacles.js";

/** Says which skills the permission rules keep from an agent. */
async function denials({ catalog, policy }: Host): Promise<Diagnostic[]> {
  const session = createSkillSession({ catalog, policy });
  await session.tools();
  return session.diagnostics().filter(({ code }) => code === "skill-denied");
}

async function printList(
  { workspace, terminal, json }: CommandContext,
  flags: CatalogFlags,
  host: Host,
): Promise<void> {
  const ofServers = await loadServerSkills(host);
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
    ...ofServers,
    ...diagnosticsOf(catalog),
    ...(await denials(host)),
  ];
  if (json) return terminal.json({ skills: catalog.list(), diagnostics });
  if (catalog.list().length === 0)
    terminal.note('No skills here. Start one with "saddlery skills new NAME".');
  else {
    const rows = catalog
      .list()
      .map(({ name, origin, remote, description }) => [name, remote ? "server" : origin.scope, description]);
    terminal.table([["name", "scope", "description"], ...rows], ["name", "text", "text"]);
  }
  terminal.diagnostics(diagnostics);
}

export function list(context: CommandContext, flags: CatalogFlags): Promise<void> {
  return withSkills(context, flags, (host) => printList(context, flags, host));
}

function suggestion(name: string, catalog: Catalog): string {
  const near = nearestNames(name, catalog.skillNames());
  return near.length > 0 ? ` Did you mean: ${near.join(", ")}?` : "";
}

function usabilityLines({
  obstacles,
  hindrances,
}: Pick<ReportedSkill, "obstacles" | "hindrances">): string[] {
  if (obstacles.length > 0) return obstacles.map((clause) => `model     cannot use it: ${clause}.`);
  if (hindrances.length > 0) return hindrances.map((clause) => `model     can use it, but ${clause}.`);
  return ["model     can use it"];
}

/**
 * The line that says whether a server's skill is approved. It uses `name` as typed, since other commands find an
 * unlisted skill only by that.
 */
function approvalLine(name: string, { version }: RemoteSkill, approved: boolean | undefined): string {
  if (approved) return "approved  yes, for as long as its files stay the same";
  const word = /\s/.test(name) ? `'${name}'` : name;
  const remedy = version ? `Run "saddlery skills approve ${word}".` : "Its server makes it on demand.";
  return `approved  no, so a call that may run code asks while it is loaded. ${remedy}`;
}

async function explain(
  { workspace, terminal, json, args: [name = ""] }: CommandContext,
  host: Host,
): Promise<number> {
  const { catalog } = host;
  const winner = await catalog.find?.(name);
  const approved = winner?.remote && (await isApproved(workspace, winner.remote));
  const report = await host.report({ servers: "skip" });
  const reported = report.skills.find((skill) => skill.name === winner?.name);
  const usability = reported && { obstacles: reported.obstacles, hindrances: reported.hindrances };
  const shadowed = catalog.shadowed(name);
  const refused = catalog.refused.filter((item) => item.name === name || item.name === winner?.name);
  // Include `placeName`, which diagnostics about a server's skill use in place of a path.
  const paths = [
    ...[winner, ...shadowed, ...refused].map((item) => item?.path),
    winner?.remote && winner.placeName,
  ];
  const ofSkill = [...diagnosticsOf(catalog), ...(await denials(host))].filter(
    ({ path, code }) => path && paths.includes(path) && !/shadowed|duplicate/.test(code),
  );
  const general = [...host.diagnostics(), ...(winner ? [] : listFaults(host))];
  const diagnostics = [...general, ...ofSkill];
  const place = ({ path, origin, remote }: CatalogSkill): string =>
    remote
      ? `${remote.uri} (the MCP server ${remote.server})`
      : `${path ? terminal.path(path) : origin.source} (${origin.scope})`;
  if (json) terminal.json({ winner: winner ?? null, ...usability, approved, shadowed, refused, diagnostics });
  else {
    terminal.line(
      winner
        ? `wins      ${place(winner)}`
        : `There is no skill "${name}" under the convention ${host.settings().convention ?? "all"}.${suggestion(name, catalog)}`,
    );
    for (const skill of shadowed) terminal.line(`shadowed  ${place(skill)}`);
    for (const { path, reason } of refused)
      terminal.line(`refused   ${path ? `${terminal.path(path)}: ` : ""}${reason}`);
    if (usability) for (const line of usabilityLines(usability)) terminal.line(line);
    const unasked = winner ? undefined : (whyPluginOff(name, report) ?? whyUnasked(name, report));
    if (unasked) terminal.line(unasked);
    if (winner?.remote && usability?.obstacles.length === 0)
      terminal.line(approvalLine(name, winner.remote, approved));
    terminal.diagnostics([...general, ...ofSkill.filter(({ severity }) => severity !== "error")]);
  }
  return winner ? 0 : 1;
}

export function why(context: CommandContext, flags: CatalogFlags): Promise<number> {
  return withSkills(context, flags, (host) => explain(context, host));
}
