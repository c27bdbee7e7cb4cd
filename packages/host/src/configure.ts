import { type Candidate, errorMessage, SaddleryError } from "@saddlery/contracts";
import { fileSelectionStore, type Role, selectForRole } from "@saddlery/roles";
import type { RegistryViewOptions } from "@saddlery/tool-registry";
import type { LoadedSettings } from "@saddlery/workspace";
import { settingsFileOf } from "./settings-faults.js";
import { guardedSkills } from "./skill-policy.js";
import type { Configuration, Host, HostOptions, Notice, SessionOptions } from "./types.js";

/** All that is decided about a session before it opens. */
export interface Plan {
  configuration: Configuration;
  pinned: string[];
  limits: RegistryViewOptions[];
  notices: Notice[];
  depth: number;
}

function common(lists: (string[] | undefined)[]): string[] | undefined {
  return lists.reduce(
    (kept, list) => (kept && list ? kept.filter((name) => list.includes(name)) : (kept ?? list)),
    undefined,
  );
}

async function findRole(host: Host, wanted: string | Role): Promise<Role> {
  if (typeof wanted !== "string") return wanted;
  const { roles, diagnostics } = await host.roles();
  // One of these may be why the role is missing.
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
 * The mandatory skills of a session that may have the `allowed` skills. One that only the project names is
 * left out if it cannot be had, since a clone's stale entry must not stop everything.
 */
async function pinSkills(
  host: Host,
  options: HostOptions,
  { user, project }: LoadedSettings,
  session: SessionOptions,
  allowed: string[] | undefined,
): Promise<Pick<Plan, "pinned" | "notices">> {
  const skills = guardedSkills(host, options, host.catalog.view({ allow: allowed }));
  const inCode = [...(options.mandatorySkills ?? []), ...(session.skills ?? [])];
  const pinned = new Set([...(host.settings().mandatorySkills ?? []), ...(session.skills ?? [])]);
  const notices: Notice[] = [];
  for (const name of new Set([...(user.mandatorySkills ?? []), ...(project.mandatorySkills ?? [])])) {
    if (inCode.includes(name)) continue;
    try {
      await skills.body(name);
    } catch (cause) {
      const isUsers = user.mandatorySkills?.includes(name);
      const path = settingsFileOf(options, isUsers ? "user" : "project");
      const code = cause instanceof SaddleryError ? cause.code : "skill-invalid";
      if (isUsers)
        throw new SaddleryError(code, `${path} makes "${name}" mandatory. ${errorMessage(cause)}`, { cause });
      const message = `"${name}" in "mandatorySkills" is left out. ${errorMessage(cause)}`;
      notices.push({ code, severity: "error", path, message });
      pinned.delete(name);
    }
  }
  return { pinned: [...pinned], notices };
}

export async function configureSession(
  host: Host,
  options: HostOptions,
  loaded: LoadedSettings,
  session: SessionOptions,
): Promise<Plan> {
  const { model, models = [], automation = {} } = host.settings();
  if (session.role === undefined) {
    const pins = await pinSkills(host, options, loaded, session, undefined);
    return { configuration: { model: session.model ?? model }, ...pins, limits: [], depth: 0 };
  }

  const role = await findRole(host, session.role);
  const limits = [role, ...(role.limitedBy ?? [])];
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
  const { selection, diagnostics } = await selectForRole({
    role: { name: role.name, description: role.description ?? role.prompt?.slice(0, 1000) ?? "" },
    task: session.task,
    flow: session.flow ?? "default",
    modes: {
      models: session.model ? undefined : automation.models,
      skills: automation.skills,
      servers: automation.mcpServers,
    },
    candidates: {
      models: models.map((name) => candidate({ name })),
      skills: host.catalog.list().filter(within(skills)).map(candidate),
      servers: host.pool
        .status()
        .filter(within(servers))
        .map(({ name }) =>
          candidate({ name, description: host.pool.view([name]).instructions()[0]?.text.slice(0, 500) }),
        ),
    },
    store: options.selectionStore ?? fileSelectionStore(options.workspace),
    selector: options.selector,
    ask: options.askSelection,
    signal: session.signal,
  });
  // What the host or the user makes mandatory is added to a role's skills. What a project does is not.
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
  const { pinned, notices } = await pinSkills(host, options, loaded, session, configuration.skills);
  return {
    configuration,
    pinned,
    limits,
    depth: 0,
    notices: [
      ...diagnostics,
      ...notices,
      { code: "role-configured", severity: "info", message, configuration },
    ],
  };
}
