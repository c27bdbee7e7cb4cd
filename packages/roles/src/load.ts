import { join } from "node:path";
import {
  type Client,
  type ClientProfile,
  clientProfiles,
  profileOf,
  type RoleLocation,
} from "@saddlery/clients";
import {
  compareText,
  type Diagnostic,
  errorMessage,
  SaddleryError,
  type Workspace,
} from "@saddlery/contracts";
import { parseFrontmatter } from "@saddlery/frontmatter";
import { type Catalog, subagentType } from "@saddlery/skills-core";
import {
  type Files,
  filesBelow,
  findProject,
  isInside,
  isTransient,
  readFiles,
  trustsHome,
} from "@saddlery/workspace";
import { foldersOf, locationsOf } from "./folders.js";
import { parseRole } from "./parse.js";
import type { Role, RoleSource } from "./role.js";

/** Where roles come from, besides the project's and the user's usual folders. */
export interface LoadRolesOptions {
  workspace: Workspace;
  /** The client whose role folders are read, by name or profile. Default: `all`, which reads every client's. */
  convention?: Client;
  /** Custom client profiles, which `all` also reads. A profile with a built-in client's `name` replaces that client. */
  profiles?: readonly ClientProfile[];
  /** Where administrators' folders, such as `etc/`, are. Default: the root of the file system. */
  systemRoot?: string;
  /** Extra sources of roles. Their roles take precedence over all others. */
  sources?: RoleSource[];
  /** Extra folders of agent files. A later folder wins over an earlier one, as in A3S. */
  agentDirs?: string[];
  /** A catalog whose skills with an `agent:` field also become roles, with the lowest precedence. */
  catalog?: Catalog;
  signal?: AbortSignal;
}

function readInside(files: Files, path: string, root: string | undefined): string | undefined {
  const real = files.realPath(path);
  if (root !== undefined && !(isInside(root, real) && /\.(md|ya?ml)$/i.test(real))) {
    throw new SaddleryError(
      "link-outside",
      `This links to ${real}. A project's role files must be in the project.`,
    );
  }
  return files.readText(real);
}

const failure = (error: unknown, path?: string): Diagnostic => ({
  code: error instanceof SaddleryError ? error.code : "source-failed",
  severity: "error",
  message: errorMessage(error),
  path,
});

type LoadedRoles = Required<Awaited<ReturnType<RoleSource["load"]>>>;

/**
 * Reads the roles in all folders. `unanswered` is the first transient file system failure in a folder outside the
 * project scope.
 */
async function readFolders(
  files: Files,
  locations: readonly RoleLocation[],
  options: LoadRolesOptions,
): Promise<LoadedRoles & { unanswered?: Diagnostic }> {
  const { root } = findProject(files.workspace);
  const loaded: LoadedRoles = { roles: [], diagnostics: [] };
  const report = (diagnostic: Diagnostic): number => loaded.diagnostics.push(diagnostic);
  const seen = new Set<string>();
  let unanswered: Diagnostic | undefined;
  for (const { path: folder, scope, kind, base = root } of foldersOf(files, locations, options)) {
    const faultsBefore = loaded.diagnostics.length;
    const fileName = kind === "personas" ? /^persona\.md$/i : /^(?!readme\.).*\.(md|ya?ml)$/i;
    for (const path of filesBelow(folder, fileName, undefined, report, files)) {
      try {
        // A project-scoped folder may lie outside the project. Its files must then not link outside that folder.
        const checkout = isInside(root, base) ? root : base;
        const boundary =
          isInside(checkout, folder) || trustsHome(files.workspace) ? checkout : files.realPath(folder);
        const text = readInside(files, path, scope === "project" ? boundary : undefined);
        if (text === undefined || seen.has(files.realPath(path))) continue;
        seen.add(files.realPath(path));
        const { role, diagnostics } = await parseRole(text, { path });
        loaded.diagnostics.push(...diagnostics);
        if (role) loaded.roles.push({ ...role, scope });
      } catch (error) {
        report(failure(error, path));
      }
    }
    const faults = loaded.diagnostics.slice(faultsBefore);
    if (scope !== "project") unanswered ??= faults.find((fault) => isTransient(fault, files.workspace));
  }
  return { ...loaded, unanswered };
}

function skillSource(catalog: Catalog): RoleSource {
  const roleOf = async (skill: ReturnType<Catalog["list"]>[number]): Promise<Role> => {
    const { systemPrompt, ...type } = subagentType(skill);
    return {
      ...type,
      prompt: await systemPrompt(),
      template: skill.template,
      path: skill.path,
      scope: skill.origin.scope,
    };
  };
  return {
    name: "skills",
    async load() {
      const loaded: LoadedRoles = { roles: [], diagnostics: [] };
      for (const skill of catalog.list().filter(({ agent }) => agent && agent !== "false")) {
        try {
          loaded.roles.push(await roleOf(skill));
        } catch (error) {
          loaded.diagnostics.push(failure(error, skill.path));
        }
      }
      return loaded;
    },
  };
}

/** Loads personas and agent files, and returns the roles sorted by name. If names clash, the first one found wins. */
export async function loadRoles(
  options: LoadRolesOptions,
): Promise<{ roles: Role[]; diagnostics: Diagnostic[] }> {
  const { workspace, convention = "all", profiles = [], sources = [], catalog, signal } = options;
  const locations = locationsOf(convention, profiles.map(profileOf));
  let unanswered: Diagnostic | undefined;
  const all: RoleSource[] = [
    ...sources,
    {
      name: "folders",
      async load() {
        const loaded = await readFiles(workspace, (files) => readFolders(files, locations, options), {
          signal,
        });
        unanswered = loaded.unanswered;
        return loaded;
      },
    },
    ...(catalog ? [skillSource(catalog)] : []),
  ];
  const winners = new Map<string, Role>();
  const diagnostics: Diagnostic[] = [];
  for (const source of all) {
    const loaded = await Promise.resolve()
      .then(() => source.load())
      .catch((error: unknown) => ({ roles: [], diagnostics: [failure(error)] }));
    signal?.throwIfAborted();
    diagnostics.push(...(loaded.diagnostics ?? []));
    for (const role of loaded.roles) {
      const winner = winners.get(role.name);
      if (!winner) winners.set(role.name, { ...role });
      else
        diagnostics.push({
          code: "role-shadowed",
          severity: "warning",
          path: role.path,
          message: `The role "${role.name}" is shadowed by the one in ${winner.path ?? "code"}.`,
        });
      if (winner?.scope === "project" && role.scope !== "project")
        winner.limitedBy = [...(winner.limitedBy ?? []), role];
    }
  }
  const roles = [...winners.values()].sort((a, b) => compareText(a.name, b.name));
  if (!unanswered) return { roles, diagnostics };
  // Withhold the project's roles. Each inherits the limits of any role that it shadows, and that role may be in the
  // folder that could not be read.
  const message = `The project's roles are withheld until ${unanswered.path} can be read.`;
  diagnostics.push({ ...unanswered, message });
  return { roles: roles.filter(({ scope }) => scope !== "project"), diagnostics };
}

/** Loads mew's `project_vars` from the first `project_vars.yaml` found, searching from the project's root down. */
export async function loadProjectVars(workspace: Workspace): Promise<Record<string, string>> {
  const text = await readFiles(workspace, (files) => {
    const { root, folders } = findProject(files.workspace);
    const names = clientProfiles.flatMap(({ roles }) => roles?.variableFiles ?? []);
    const paths = folders.toReversed().flatMap((folder) => names.map((name) => join(folder, name)));
    const first = paths.find((path) => files.stat(path) && isInside(root, files.realPath(path)));
    return first && files.readText(first);
  });
  if (text === undefined) return {};
  const { header = {} } = await parseFrontmatter(`---\n${text.replace(/^---\s*\n/, "")}\n---\n`);
  return Object.fromEntries(
    Object.entries(header).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}
