// Decides what a session gets, before it opens.
import {
  type Candidate,
  errorMessage,
  SaddleryError,
  type SelectionRequest,
  type SubagentRequest,
} from "@saddlery/contracts";
import { fileSelectionStore, loadRoles, type Role, selectForRole } from "@saddlery/roles";
import type { Catalog } from "@saddlery/skills-core";
import { type SkillSession, type SkillSessionState, subagentLimits } from "@saddlery/skills-session";
import type { LoadedSettings } from "@saddlery/workspace";
import { pluginRoleSources } from "../loading/plugins.js";
import { settingsFileOf } from "../loading/settings-faults.js";
import { guardedSkills, roleSkills } from "../skills/policy.js";
import { findNamed, serverFilterOf, stateOfSubagent } from "../skills/server-skills.js";
import { catalogFor } from "../skills/sources.js";
import type { Configuration, Host, HostOptions, Notice, SessionOptions } from "../types.js";
import { keptOptions, type Limits, openState, type Saved } from "./state.js";

/** All that is decided about a session before it opens. */
export interface Plan {
  id: string;
  /** The caller's options, over those of a saved state. */
  request: SessionOptions;
  /** The host's skills and the session's own, before a role limits them. */
  catalog: Catalog;
  configuration: Configuration;
  pinned: string[];
  limits: Limits[];
  notices: Notice[];
  depth: number;
  /** The models, skills and servers that the role could be given. Set only for a session with a role. */
  candidates?: SelectionRequest["candidates"];
  /** Servers that are offered from the start, without waiting for a skill that names them to be active. */
  openServers?: string[];
  saved?: Saved;
  skillState?: SkillSessionState;
}

/** What a plan is made from. */
interface PlanInputs extends Pick<Plan, "request" | "catalog"> {
  host: Host;
  options: HostOptions;
  loaded: LoadedSettings;
  /** The mandatory skills that only a saved state asks for. */
  savedPins: string[];
  /** The role's limits when the session was saved. They still apply, as they would had the session stayed open. */
  savedLimits: Limits[];
}

function common(lists: (string[] | undefined)[]): string[] | undefined {
  return lists.reduce(
    (kept, list) => (kept && list ? kept.filter((name) => list.includes(name)) : (kept ?? list)),
    undefined,
  );
}

/** Keeps only the limiting fields and removes duplicates, so that the list does not grow with each resume. */
function distinctLimits(all: Limits[]): Limits[] {
  const limits = all.map(({ allowedTools, disallowedTools, skills, servers }) => ({
    allowedTools,
    disallowedTools,
    skills,
    servers,
  }));
  return [...new Map(limits.map((item) => [JSON.stringify(item), item])).values()];
}

/** The roles of a host, or of a session that has skills or folders of its own. */
export async function rolesOf(
  host: Host,
  options: HostOptions,
  catalog: Catalog,
  { agentDirs = [], signal }: SessionOptions = {},
): ReturnType<Host["roles"]> {
  return loadRoles({
    workspace: options.workspace,
    catalog: await roleSkills(host, options, catalog),
    sources: [...(options.roleSources ?? []), ...(await pluginRoleSources(host.plugins(), options))],
    agentDirs: [...(host.settings().agentDirs ?? []), ...agentDirs],
    signal,
  });
}

async function findRole(
  { host, options, catalog, request }: PlanInputs,
  wanted: string | Role,
): Promise<Role> {
  if (typeof wanted !== "string") return wanted;
  const { roles, diagnostics } = await rolesOf(host, options, catalog, request);
  // Quote the load errors in the message, since one of them may be why the role is missing.
  const errors = diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ message }) => ` ${message}`);
  const role = roles.find(({ name }) => name === wanted);
  if (!role)
    throw new SaddleryError(
      "role-not-found",
      `There is no role "${wanted}". There are: ${roles.map(({ name }) => name).join(", ") || "none"}.${errors.slice(-3).join("")}`,
    );
  return role;
}

/**
 * Resolves the mandatory skills of a session that is limited to the given skills and servers. A skill that only the
 * project or a saved state requires is dropped with a notice if it cannot be loaded, since a stale entry must not block
 * the session.
 */
async function pinSkills(
  planning: PlanInputs,
  { skills: allowed, servers }: Pick<Configuration, "skills" | "servers">,
): Promise<Pick<Plan, "pinned" | "notices">> {
  const { host, options, loaded, request, catalog, savedPins } = planning;
  const { mandatorySkills: ofUser = [] } = loaded.user;
  const { mandatorySkills: ofProject = [] } = loaded.project;
  const allowsServer = serverFilterOf(servers, request.filter?.server);
  const skills = guardedSkills(host, options, catalog.view({ allow: allowed, allowsServer }));
  const ofCaller = (request.skills ?? []).filter((name) => !savedPins.includes(name));
  const inCode = [...(options.mandatorySkills ?? []), ...ofCaller];
  const pinned = new Set([...(host.settings().mandatorySkills ?? []), ...(request.skills ?? [])]);
  const notices: Notice[] = [];
  for (const name of new Set([...ofUser, ...ofProject, ...savedPins])) {
    if (inCode.includes(name)) continue;
    try {
      await skills.body(name);
    } catch (cause) {
      const code = cause instanceof SaddleryError ? cause.code : "skill-invalid";
      const reason = errorMessage(cause);
      if (ofUser.includes(name))
        throw new SaddleryError(
          code,
          `${settingsFileOf(options, "user")} makes "${name}" mandatory. ${reason}`,
          { cause },
        );
      const where = ofProject.includes(name)
        ? {
            path: settingsFileOf(options, "project"),
            message: `"${name}" in "mandatorySkills" is left out. ${reason}`,
          }
        : { message: `"${name}" was mandatory when this session was saved, and is left out. ${reason}` };
      notices.push({ code, severity: "error", ...where });
      pinned.delete(name);
    }
  }
  return { pinned: [...pinned], notices };
}

async function configure(
  planning: PlanInputs,
): Promise<Pick<Plan, "configuration" | "pinned" | "limits" | "notices" | "candidates">> {
  const { host, options, loaded, catalog, request: session } = planning;
  const { model, models = [], automation = {} } = host.settings();
  if (session.role === undefined) {
    const pins = await pinSkills(planning, {});
    return { configuration: { model: session.model ?? model }, ...pins, limits: [] };
  }

  const role = await findRole(planning, session.role);
  const limits = distinctLimits([role, ...(role.limitedBy ?? []), ...planning.savedLimits]);
  const [skills, servers] = [
    common(limits.map((item) => item.skills)),
    common(limits.map((item) => item.servers)),
  ];
  const within =
    (list: string[] | undefined) =>
    ({ name }: { name: string }): boolean =>
      list?.includes(name) ?? true;
  const candidate = ({ name, description = "" }: { name: string; description?: string }): Candidate => ({
    name,
    description,
  });
  const flow = session.flow ?? "default";
  const store = options.selectionStore ?? fileSelectionStore(options.workspace);
  const ofServers = catalog.view({ allowsServer: serverFilterOf(servers, session.filter?.server) });
  const selected = automation.skills ? (await store.get(flow, role.name))?.skills : undefined;
  await findNamed(ofServers, [...(skills ?? []), ...(selected ?? [])], session.signal);
  const candidates = {
    models: models.map((name) => candidate({ name })),
    skills: ofServers.list().filter(within(skills)).map(candidate),
    servers: host.pool
      .status()
      .filter(within(servers))
      .map(({ name }) =>
        candidate({ name, description: host.pool.view([name]).instructions()[0]?.text.slice(0, 500) }),
      ),
  };
  const { selection, diagnostics } = await selectForRole({
    role: { name: role.name, description: role.description ?? role.prompt?.slice(0, 1000) ?? "" },
    task: session.task,
    flow,
    modes: {
      models: session.model ? undefined : automation.models,
      skills: automation.skills,
      servers: automation.mcpServers,
    },
    candidates,
    store,
    selector: options.selector,
    ask: options.askSelection,
    signal: session.signal,
  });
  // Skills that the host or the user makes mandatory are added to the role's skills. Those that a project makes
  // mandatory are not.
  const insisted = [options.mandatorySkills, loaded.user.mandatorySkills, session.skills].flatMap(
    (list) => list ?? [],
  );
  const chosen = selection.skills ?? skills;
  const configuration = {
    role,
    model: session.model ?? selection.models?.[0] ?? role.model ?? model,
    skills: chosen && [...new Set([...chosen, ...insisted])],
    servers: selection.servers ?? servers,
  };
  const listed = (names: string[] | undefined): string => (names ? names.join(", ") || "none" : "all");
  const message = `The role "${role.name}" has the model ${configuration.model ?? "of its host"}; skills: ${listed(configuration.skills)}; servers: ${listed(configuration.servers)}.`;
  const { pinned, notices } = await pinSkills(planning, configuration);
  return {
    configuration,
    pinned,
    limits,
    candidates,
    notices: [
      ...diagnostics,
      ...notices,
      { code: "role-configured", severity: "info", message, configuration },
    ],
  };
}

export async function planSession(
  host: Host,
  options: HostOptions,
  loaded: LoadedSettings,
  given: SessionOptions,
): Promise<Plan> {
  const { elicitation, onElicit } = options.poolOptions ?? {};
  if (given.onElicit && !options.pool && !elicitation && !onElicit)
    throw new SaddleryError(
      "usage",
      'Servers would never ask this session, since they are told that nobody can be asked. Give the host poolOptions: { elicitation: ["form", "url"] }.',
    );
  const { state, ...fresh } = given;
  const saved = state === undefined ? undefined : openState(state);
  const request = { ...fresh, ...saved?.options, ...keptOptions(fresh) };
  // A mandatory skill from a saved state may normally be dropped if it is gone. That is not allowed when active skills
  // restrict the tools, since the session would lose the restriction.
  const savedPins =
    fresh.skills || options.skillOptions?.enforceActiveSkillToolRestrictions
      ? []
      : (saved?.options.skills ?? []);
  const savedLimits = fresh.role ? [] : (saved?.limits ?? []);
  const { catalog, notices } = await catalogFor(host, options, request);
  const configured = await configure({ host, options, loaded, request, catalog, savedPins, savedLimits });
  return {
    ...configured,
    notices: [...notices, ...configured.notices],
    id: fresh.id ?? saved?.id ?? crypto.randomUUID(),
    request,
    catalog,
    depth: 0,
    saved,
    skillState: saved?.skills,
  };
}

/**
 * Plans a sub-agent's session. A sub-agent is part of its parent's conversation: it has the same id, skills and user,
 * and never has more permissions than the parent.
 */
export function planSubagent(parent: Plan, skills: SkillSession, asked: SubagentRequest): Plan {
  const { id, request, catalog, configuration } = parent;
  const { role } = configuration;
  return {
    id,
    // Drop the parent's signal: it only cancelled the opening of the parent session, which has finished.
    request: { ...request, signal: undefined },
    catalog,
    configuration: {
      ...configuration,
      role: role && { ...role, prompt: undefined },
      model: asked.model ?? configuration.model,
    },
    limits: [...parent.limits, ...subagentLimits(skills, asked)],
    pinned: [],
    notices: [],
    depth: asked.depth,
    openServers: asked.servers,
    skillState: stateOfSubagent(skills),
  };
}
