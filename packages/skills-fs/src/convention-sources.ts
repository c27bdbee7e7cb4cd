import { parse } from "node:path";
import { type Diagnostic, SaddleryError, type Workspace } from "@saddlery/contracts";
import { inlineSkills, type SkillScope, type SkillSource } from "@saddlery/skills-core";
import {
  type Approval,
  expandPath,
  type Files,
  filesOf,
  findProject,
  readFiles,
  trustsHome,
  userFolders,
} from "@saddlery/workspace";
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
import { lateSource } from "./late-source.js";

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

/** The folders of a convention, and what went wrong in finding them. */
interface Located {
  found: Location[];
  /** The project's. */
  root?: string;
  diagnostics: Diagnostic[];
}

function placesOf(files: Files, options: ConventionOptions, report: Places["report"]): Places {
  const { workspace } = files;
  const system = options.systemRoot ?? parse(workspace.home).root;
  return {
    ...findProject(workspace),
    files,
    workspace,
    home: workspace.home,
    user: userFolders(workspace),
    system,
    options,
    report,
  };
}

/** A folder that cannot be resolved is left for its own source to report. */
function identityOf({ path }: Location, files: Files): string {
  try {
    return files.realPath(path);
  } catch {
    return path;
  }
}

/** Reads each real folder once. One that is both the project's and the user's, as in the home folder, is the user's. */
function distinct(locations: Location[], files: Files): Location[] {
  const chosen = new Map<string, Location>();
  for (const location of locations) {
    const key = `${location.nested ? "nested" : "plain"}:${identityOf(location, files)}`;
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
  const named = (scope: SkillScope, dir: string): Location => ({ scope, path: expandPath(dir, workspace) });
  const dirs = (options.dirs ?? []).map((dir) => named("host", dir));
  if (reading?.laterWins) dirs.reverse();

  async function locate(files: Files): Promise<Located> {
    const diagnostics: Diagnostic[] = [];
    const places = placesOf(files, options, (diagnostic) => diagnostics.push(diagnostic));
    return {
      found: distinct([...dirs, ...(await locations(places))], files),
      root: places.root,
      diagnostics,
    };
  }
  const {
    maxFileBytes,
    maxHeaderBytes,
    maxEntries,
    maxDepth = reading?.maxDepth,
    watch,
    scanSubfolders,
  } = options;
  const limits = { maxFileBytes, maxHeaderBytes, maxEntries, maxDepth };
  const shared = { ...reading, ...limits, watch, scanSubfolders, convention: name, workspace };
  const sourceAt = (location: Location, project?: string): SkillSource =>
    locationSource(location.path, {
      ...shared,
      project,
      ...location,
      scope: trustsHome(workspace) ? location.scope : "project",
    });
  const reporting = (diagnostics: Diagnostic[]): SkillSource[] =>
    diagnostics.length > 0 ? [{ name, load: async () => ({ skills: [], diagnostics }) }] : [];
  const arranged = (sources: SkillSource[], root?: string): SkillSource[] => [
    ...(options.inline ? [inlineSkills(options.inline, { convention: name })] : []),
    ...sources,
    ...(options.bundled ?? []).map((item) =>
      typeof item === "string" ? sourceAt(named("bundled", item), root) : item,
    ),
  ];

  try {
    const { found, root, diagnostics } = await readFiles(workspace, locate, options);
    return [
      ...arranged(
        found.map((location) => sourceAt(location, root)),
        root,
      ),
      ...reporting(diagnostics),
    ];
  } catch {
    options.signal?.throwIfAborted();
    const late = lateSource(name, workspace, async (signal) => {
      const { found, root, diagnostics } = await readFiles(workspace, locate, { signal });
      const own = found.filter((location) => !dirs.includes(location));
      return [...own.map((location) => sourceAt(location, root)), ...reporting(diagnostics)];
    });
    return arranged([...dirs.map((location) => sourceAt(location)), late]);
  }
}

/** The skill folders outside the project that its own files name, each with the approval that it needs. */
export function requestedSkillFolders(workspace: Workspace): { path: string; approval: Approval }[] {
  const files = filesOf(workspace);
  return outsideFolders(placesOf(files, {}, () => {})).map((path) => ({
    path,
    approval: skillFolderApproval(path, files),
  }));
}
