import { parse } from "node:path";
import { type Diagnostic, SaddleryError, type Workspace } from "@saddlery/contracts";
import { inlineSkills, type SkillScope, type SkillSource } from "@saddlery/skills-core";
import { type Approval, expandPath, findProject, realPath, userFolders } from "@saddlery/workspace";
import { aSociety } from "./conventions/a-society.js";
import { a3s, outsideFolders, skillFolderApproval } from "./conventions/a3s.js";
import { all } from "./conventions/all.js";
import { claude } from "./conventions/claude.js";
import { codex } from "./conventions/codex.js";
import type { Convention, ConventionOptions, Location, Places } from "./conventions/convention.js";
import { gemini } from "./conventions/gemini.js";
import { mew } from "./conventions/mew.js";
import { opencode } from "./conventions/opencode.js";
import { seepient } from "./conventions/seepient.js";
import { seshat } from "./conventions/seshat.js";
import { locationSource } from "./directory.js";

/** The conventions that `conventionSources` knows. */
export const conventionNames = [
  "all",
  "seshat",
  "seepient",
  "a-society",
  "mew",
  "a3s",
  "claude",
  "codex",
  "gemini",
  "opencode",
] as const;

/** One tool's way of finding skills, or `all` of them together. */
export type ConventionName = (typeof conventionNames)[number];

const CONVENTIONS: Record<ConventionName, Convention> = {
  all,
  seshat,
  seepient,
  "a-society": aSociety,
  mew,
  a3s,
  claude,
  codex,
  gemini,
  opencode,
};

function placesOf(workspace: Workspace, options: ConventionOptions, report: Places["report"]): Places {
  const system = options.systemRoot ?? parse(workspace.home).root;
  return {
    ...findProject(workspace),
    workspace,
    home: workspace.home,
    user: userFolders(workspace),
    system,
    options,
    report,
  };
}

/** Reads each real folder once. One that is both the project's and the user's, as in the home folder, is the user's. */
function distinct(locations: Location[]): Location[] {
  const chosen = new Map<string, Location>();
  for (const location of locations) {
    const key = `${location.nested ? "nested" : "plain"}:${realPath(location.path)}`;
    const earlier = chosen.get(key);
    if (!earlier || (earlier.scope === "project" && location.scope === "user")) chosen.set(key, location);
  }
  const kept = new Set(chosen.values());
  return locations.filter((location) => kept.has(location));
}

/** The sources of a convention, highest precedence first. Folders that do not exist yet are among them. */
export async function conventionSources(
  name: ConventionName,
  workspace: Workspace,
  options: ConventionOptions = {},
): Promise<SkillSource[]> {
  if (!conventionNames.includes(name)) {
    throw new SaddleryError(
      "convention-unknown",
      `There is no convention "${name}". Choose one of: ${conventionNames.join(", ")}.`,
    );
  }
  const { reading, locations } = CONVENTIONS[name];
  const diagnostics: Diagnostic[] = [];
  const places = placesOf(workspace, options, (diagnostic) => diagnostics.push(diagnostic));
  const { maxFileBytes, maxHeaderBytes, maxEntries, maxDepth = reading?.maxDepth, watch } = options;
  const shared = {
    ...reading,
    maxFileBytes,
    maxHeaderBytes,
    maxEntries,
    maxDepth,
    watch,
    convention: name,
    project: places.root,
  };
  const source = (location: Location): SkillSource =>
    locationSource(location.path, { ...shared, ...location });
  const named = (scope: SkillScope, dir: string): Location => ({ scope, path: expandPath(dir, workspace) });

  const dirs = (options.dirs ?? []).map((dir) => named("host", dir));
  if (reading?.laterWins) dirs.reverse();
  const found = distinct([...dirs, ...(await locations(places))]);
  return [
    ...(options.inline ? [inlineSkills(options.inline, { convention: name })] : []),
    ...found.map(source),
    ...(options.bundled ?? []).map((item) =>
      typeof item === "string" ? source(named("bundled", item)) : item,
    ),
    ...(diagnostics.length > 0 ? [{ name, load: async () => ({ skills: [], diagnostics }) }] : []),
  ];
}

/** The skill folders outside the project that its own files name, each with the approval that it needs. */
export function requestedSkillFolders(workspace: Workspace): { path: string; approval: Approval }[] {
  return outsideFolders(placesOf(workspace, {}, () => {})).map((path) => ({
    path,
    approval: skillFolderApproval(path),
  }));
}
