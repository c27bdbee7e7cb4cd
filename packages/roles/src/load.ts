import { basename, join } from "node:path";
import {
  compareText,
  type Diagnostic,
  errorMessage,
  SaddleryError,
  type Workspace,
} from "@saddlery/contracts";
import { parseFrontmatter } from "@saddlery/frontmatter";
import { type Catalog, type SkillScope, subagentType } from "@saddlery/skills-core";
import {
  expandPath,
  filesBelow,
  findProject,
  isInside,
  readText,
  realPath,
  userFolders,
} from "@saddlery/workspace";
import { parseRole } from "./parse.js";
import type { Role, RoleSource } from "./role.js";

const MEW_FOLDERS = [".mew", ".opencode", ".claude", ".agents"];

/** Where roles come from, besides the project's and the user's usual folders. */
export interface LoadRolesOptions {
  workspace: Workspace;
  /** These beat all others. */
  sources?: RoleSource[];
  /** Folders of agent files. The later wins, as in A3S. */
  agentDirs?: string[];
  /** Its skills with `agent:` are roles too, after all others. */
  catalog?: Catalog;
}

function readInside(path: string, root: string | undefined): string | undefined {
  const real = realPath(path);
  if (root !== undefined && !(isInside(root, real) && /\.(md|ya?ml)$/i.test(real))) {
    throw new SaddleryError(
      "link-outside",
      `This links to ${real}. A project's role files must be in the project.`,
    );
  }
  return readText(real);
}

const failure = (error: unknown, path?: string): Diagnostic => ({
  code: error instanceof SaddleryError ? error.code : "source-failed",
  severity: "error",
  message: errorMessage(error),
  path,
});

function folderSource(folder: string, scope: SkillScope, root: string, seen: Set<string>): RoleSource {
  return {
    name: folder,
    async load() {
      const loaded: Required<Awaited<ReturnType<RoleSource["load"]>>> = { roles: [], diagnostics: [] };
      const fileName = basename(folder) === "personas" ? /^persona\.md$/i : /^(?!readme\.).*\.(md|ya?ml)$/i;
      const report = (diagnostic: Diagnostic): void => void loaded.diagnostics.push(diagnostic);
      for (const path of filesBelow(folder, fileName, undefined, report)) {
        try {
          const text = readInside(path, scope === "project" ? root : undefined);
          if (text === undefined || seen.has(realPath(path))) continue;
          seen.add(realPath(path));
          const { role, diagnostics } = await parseRole(text, { path });
          loaded.diagnostics.push(...diagnostics);
          if (role) loaded.roles.push({ ...role, scope });
        } catch (error) {
          loaded.diagnostics.push(failure(error, path));
        }
      }
      return loaded;
    },
  };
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
      const loaded: Required<Awaited<ReturnType<RoleSource["load"]>>> = { roles: [], diagnostics: [] };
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

/** Finds personas and agent files, sorted by name. The first of a name wins. */
export async function loadRoles({
  workspace,
  sources = [],
  agentDirs = [],
  catalog,
}: LoadRolesOptions): Promise<{ roles: Role[]; diagnostics: Diagnostic[] }> {
  const { root, folders } = findProject(workspace);
  const { home } = workspace;
  const { config, xdgConfig } = userFolders(workspace);
  const seen = new Set<string>();
  const inProject = folders
    .filter((folder) => folder !== realPath(home))
    .flatMap((folder) =>
      [
        ".saddlery/agents",
        ...MEW_FOLDERS.map((tool) => `${tool}/personas`),
        ".a3s/agents",
        ".claude/agents",
      ].map((name) => join(folder, name)),
    );
  const ofUser = [
    join(config, "agents"),
    ...["mew", "opencode"].map((tool) => join(xdgConfig, tool, "personas")),
    ...[".claude/personas", ".agents/personas", ".a3s/agents", ".claude/agents"].map((name) =>
      join(home, name),
    ),
  ];
  const named = agentDirs.toReversed().map((dir) => expandPath(dir, workspace));
  const all = [
    ...sources,
    ...named.map((dir) => folderSource(dir, isInside(root, realPath(dir)) ? "project" : "host", root, seen)),
    ...inProject.map((dir) => folderSource(dir, "project", root, seen)),
    ...ofUser.map((dir) => folderSource(dir, "user", root, seen)),
    ...(catalog ? [skillSource(catalog)] : []),
  ];
  const winners = new Map<string, Role>();
  const diagnostics: Diagnostic[] = [];
  for (const source of all) {
    const loaded = await Promise.resolve()
      .then(() => source.load())
      .catch((error: unknown) => ({ roles: [], diagnostics: [failure(error)] }));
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
  return { roles: [...winners.values()].sort((a, b) => compareText(a.name, b.name)), diagnostics };
}

/** mew's `project_vars`: the first `project_vars.yaml`, from the project's root down. */
export async function loadProjectVars(workspace: Workspace): Promise<Record<string, string>> {
  const { root, folders } = findProject(workspace);
  for (const path of folders
    .toReversed()
    .flatMap((folder) => MEW_FOLDERS.map((tool) => join(folder, tool, "project_vars.yaml")))) {
    const text = isInside(root, realPath(path)) ? readText(path) : undefined;
    if (text === undefined) continue;
    const { header = {} } = await parseFrontmatter(`---\n${text.replace(/^---\s*\n/, "")}\n---\n`);
    return Object.fromEntries(
      Object.entries(header).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
    );
  }
  return {};
}
