// The roles in a report: the list of all roles, and the models, skills and servers of the role being reported on.
import { basename, dirname, extname } from "node:path";
import {
  type Diagnostic,
  type Dimension,
  errorMessage,
  SaddleryError,
  type Selection,
} from "@saddlery/contracts";
import type { Mode } from "@saddlery/workspace";
import type { Host } from "../types.js";
import type { Trial } from "./trial.js";
import type { LeftOut, Report, ReportedRole, RoleDimension } from "./types.js";

/** Derives a role's default name from its path, as is done for a file whose frontmatter has no name. */
function nameByPath(path: string): string {
  return /^(persona|skill)\.md$/i.test(basename(path))
    ? basename(dirname(path))
    : basename(path, extname(path));
}

export async function reportRoles(
  host: Host,
  flow: string,
): Promise<{ roles: ReportedRole[]; leftOut: LeftOut[]; diagnostics: Diagnostic[] }> {
  const { roles, diagnostics } = await host.roles();
  const { selectionStore } = host.storage();
  const faults: Diagnostic[] = [];
  // Report an unreadable selection as a diagnostic. It breaks only the sessions that need it, so it must not fail the
  // whole report.
  const selectionOf = async (name: string): Promise<Selection> => {
    try {
      return await selectionStore.get(flow, name);
    } catch (error) {
      const code = error instanceof SaddleryError ? error.code : "source-failed";
      faults.push({ code, severity: "error", message: errorMessage(error) });
      return {};
    }
  };
  const reported = await Promise.all(
    roles.map(async ({ name, description, path, scope, skills }): Promise<ReportedRole> => {
      return { name, description, path, scope, skills, selection: await selectionOf(name) };
    }),
  );
  const loaded = new Set(roles.map(({ path }) => path));
  const leftOut = diagnostics.flatMap(({ code, severity, path, message }): LeftOut[] => {
    const isRefusal = severity === "error" || code === "role-shadowed";
    if (!isRefusal || path === undefined || loaded.has(path)) return [];
    return [{ kind: "role", name: nameByPath(path), path, reason: message }];
  });
  return { roles: reported, leftOut, diagnostics: [...diagnostics, ...faults] };
}

/** Describes the models, skills and servers of the trial's role. Returns undefined if the trial has no role. */
export function reportRole(host: Host, trial: Trial, flow: string, roles: ReportedRole[]): Report["role"] {
  const { plan, catalog } = trial.conversation;
  const { role, model, servers } = plan.configuration;
  if (!role) return undefined;
  const { automation = {} } = host.settings();
  const selection = roles.find(({ name }) => name === role.name)?.selection ?? {};

  function describe(
    dimension: Dimension,
    mode: Mode | undefined,
    given: string[],
    inFile?: string[],
  ): RoleDimension {
    const candidates = plan.candidates?.[dimension]?.map(({ name }) => name) ?? [];
    const chosen = mode && selection[dimension];
    const known = new Set(candidates);
    const lost = [...new Set([...(inFile ?? []), ...(chosen ?? [])])].filter((name) => !known.has(name));
    return { mode, candidates, given, lost, isPending: Boolean(mode) && !chosen && candidates.length > 0 };
  }
  const running = trial.statuses.map(({ name }) => name).filter((name) => servers?.includes(name) ?? true);
  // Resolve aliases first: a role file may refer to a skill by an alias, but the candidates use real names.
  const skillsInFile = role.skills?.map((name) => host.catalog.get(name)?.name ?? name);
  return {
    name: role.name,
    flow,
    models: describe("models", automation.models, model === undefined ? [] : [model]),
    skills: describe("skills", automation.skills, catalog.skillNames(), skillsInFile),
    servers: describe("servers", automation.mcpServers, running, role.servers),
  };
}
