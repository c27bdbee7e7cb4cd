import { basename, dirname, relative, resolve, sep } from "node:path";
import { setImmediate } from "node:timers";
import type { Client, SkillDialect, SkillLayout, SkillPolicyFile } from "@saddlery/clients";
import { compareText, type Diagnostic, type Workspace } from "@saddlery/contracts";
import type {
  LoadedSkills,
  ParsedSkill,
  RefusedSkill,
  Skill,
  SkillRules,
  SkillScope,
  SkillSource,
} from "@saddlery/skills-core";
import { skillDialect } from "@saddlery/skills-core";
import { expandPath, type Files, readFiles, trustsHome } from "@saddlery/workspace";
import { createHeadReader } from "./head.js";
import { type FileOptions, loadFile } from "./load-file.js";
import { nestedRoots } from "./nested-roots.js";
import { nameByPlace, ownersOfNamesFirst } from "./place-names.js";
import { findPolicy } from "./switches/policy-file.js";
import { keepUnreached } from "./unreached.js";
import { BATCH_SIZE, type Found, type WalkOptions, walk } from "./walk.js";
import { createWatcher } from "./watcher.js";

/** Limits on discovery. Passing one gives a diagnostic that names it. */
export interface SkillLimits {
  /** Default: 4 MiB. */
  maxFileBytes?: number;
  /** Default: 64 KiB. */
  maxHeaderBytes?: number;
  /** How many levels of folders are searched below a root. Default: 6. */
  maxDepth?: number;
  /** Entries visited below a root. Default: 200,000. */
  maxEntries?: number;
}

/** How a folder of skills is read. */
export interface SkillDirectoryOptions extends SkillLimits {
  /** The workspace whose files are read, and against which a relative path is resolved. Default: the local disk. */
  workspace?: Workspace;
  /** The source's name. Default: the path. */
  name?: string;
  /** Default: `host`, but `project` in a workspace's `fs`. Links in a `project` folder must lead to skill files. */
  scope?: SkillScope;
  convention?: Client;
  owner?: string;
  /** How its skills are run. Default: as the profiles of `convention` and `owner` say. */
  dialect?: SkillDialect;
  /** Default: `lenient`. */
  rules?: SkillRules;
  /** Also load any `*.md` outside a skill's folder. */
  flat?: boolean;
  /** Ignore links that leave the folder. */
  confined?: boolean;
  /** Of two skills with one name, the later path wins. */
  laterWins?: boolean;
  /** Names directly in the folder to pass over. */
  exclude?: string[];
  /** Give the source a `subscribe`, so that a catalog follows changes. Never keeps the process alive. */
  watch?: boolean;
}

/** Further options, which only conventions set. */
export interface LocationOptions extends Omit<SkillDirectoryOptions, "exclude">, Omit<SkillLayout, "rules"> {
  convention?: string;
  /** The real path of the project. Default, in `project` scope: the folder itself. */
  project?: string;
  /** The path is a project, whose sub-folders are searched for `<one of these>/skills`. */
  nested?: string[];
  /** With `nested`, false searches only the folders above the files that `hasNewSkillsFor` was told of. */
  scanSubfolders?: boolean;
  /** Gives each skill a `placeName`. */
  keepsNamesakes?: boolean;
  /** True if the path was already resolved, so a missing folder cannot be due to a broken link. */
  isResolvable?: boolean;
  policyFiles?: readonly SkillPolicyFile[];
}

function refusal({ path, folder }: Found, diagnostics: Diagnostic[]): RefusedSkill {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const name = folder ? basename(folder) : basename(path, ".md");
  return { name, path, reason: errors.map(({ message }) => message).join(" ") };
}

/** What one look at a location found. */
interface ScanResult {
  found: Found[];
  /** The folders that were searched for skills. */
  roots: string[];
  /** The folders directly in a root that have no skill in them. */
  foldersWithoutSkills: string[];
  diagnostics: Diagnostic[];
  realPath: string;
}

/** Large enough to saturate a file system, and small enough that parsing's garbage dies in the young generation. */
const PARSED_AT_ONCE = 128;

const nextTurn = (): Promise<void> => new Promise((resume) => setImmediate(resume));
const byPath = (a: { path?: string }, b: { path?: string }): number =>
  compareText(a.path ?? "", b.path ?? "");

export function locationSource(path: string, options: LocationOptions): SkillSource {
  const { workspace = { cwd: path, home: path, env: {} } } = options;
  const { name = path, convention, owner, dialect, rules = "lenient", nested, policyFiles = [] } = options;
  const { maxFileBytes = 4 * 1024 * 1024, maxHeaderBytes, maxDepth = 6, maxEntries = 200_000 } = options;
  const { flat = false, confined = false, exclude = [], scanSubfolders = true } = options;
  const scope = options.scope ?? (trustsHome(workspace) ? "host" : "project");
  const { exactFileName, skipsDotFolders, searchesSkillFolders } = options;
  const layout = {
    maxDepth,
    maxEntries,
    flat,
    confined,
    exclude,
    exactFileName,
    skipsDotFolders,
    searchesSkillFolders,
  };
  const policyFolders = policyFiles.map((format) => dirname(format.path));
  const watcher = options.watch
    ? createWatcher(workspace, { ...layout, policyFolders }, nested ? [] : [path])
    : undefined;
  let knownRoots: string[] = [];
  const touchedRoots = new Set<string>();
  let lastSkills: Skill[] = [];

  async function survey(files: Files, signal: AbortSignal | undefined): Promise<ScanResult> {
    const result: ScanResult = {
      found: [],
      roots: [path],
      foldersWithoutSkills: [],
      diagnostics: [],
      realPath: path,
    };
    // Most of a convention's folders are missing, and to resolve one costs a request for each folder above it.
    if (options.isResolvable && workspace.fs && !files.list(path)) return result;
    result.realPath = files.realPath(path);
    const walkOptions: WalkOptions = {
      ...layout,
      files,
      readHead: createHeadReader(files, maxFileBytes),
      report: (diagnostic) => result.diagnostics.push(diagnostic),
      onFolderWithoutSkills: (folder) => result.foldersWithoutSkills.push(folder),
    };
    // Let a failure to list the root fail the whole source, so that a catalog keeps its last good skills.
    if (workspace.fs) files.list(path);
    if (nested)
      result.roots = scanSubfolders
        ? nestedRoots(path, nested, walkOptions)
        : [...touchedRoots].sort(compareText);
    for (const root of result.roots) {
      const subfolder = nested && relative(path, dirname(dirname(root))).replaceAll(sep, "/");
      for (const batch of walk(root, walkOptions)) {
        for (const file of batch) {
          file.subfolder = subfolder;
          file.policy = file.folder === undefined ? undefined : findPolicy(files, file.folder, policyFiles);
        }
        result.found.push(...batch);
        if (batch.length >= BATCH_SIZE) await nextTurn();
        signal?.throwIfAborted();
      }
    }
    return result;
  }

  async function load({ signal }: { signal?: AbortSignal } = {}): Promise<LoadedSkills> {
    const { found, roots, foldersWithoutSkills, diagnostics, realPath } = await readFiles(
      workspace,
      (files) => survey(files, signal),
      { signal },
    );
    knownRoots = roots;
    watcher?.follow(roots);
    const loaded: Required<Omit<LoadedSkills, "servers">> = {
      skills: [],
      diagnostics,
      refused: [],
      isPartial: false,
    };
    for (const folder of foldersWithoutSkills) {
      const message = "This folder has no SKILL.md.";
      const severity = rules === "lenient" ? "info" : "error";
      diagnostics.push({ code: "skill-file-missing", severity, path: folder, message });
      if (rules !== "lenient") loaded.refused.push({ name: basename(folder), path: folder, reason: message });
    }
    const fileOptions: FileOptions = {
      workspace,
      rules,
      requires: options.requires,
      maxFileBytes,
      maxHeaderBytes,
      project: scope === "project" ? (options.project ?? realPath) : undefined,
      confinedTo: confined ? realPath : undefined,
    };
    const record = (file: Found, parsed: ParsedSkill): void => {
      const { skill } = parsed;
      diagnostics.push(...parsed.diagnostics);
      if (skill) nameByPlace(skill, file, options);
      if (skill) loaded.skills.push(skill);
      else loaded.refused.push(refusal(file, parsed.diagnostics));
    };
    while (found.length > 0) {
      const batch = found.splice(0, PARSED_AT_ONCE);
      const parsed = await Promise.all(batch.map((file) => loadFile(file, fileOptions, { signal })));
      for (const [index, file] of batch.entries()) record(file, parsed[index] ?? { diagnostics: [] });
      if (found.length > 0) await nextTurn();
      signal?.throwIfAborted();
    }
    if (options.laterWins) loaded.skills.reverse();
    if (options.keepsNamesakes) loaded.skills = ownersOfNamesFirst(loaded.skills);
    keepUnreached(loaded, lastSkills, workspace);
    lastSkills = loaded.skills;
    diagnostics.sort(byPath);
    diagnostics.push(...(watcher?.faults() ?? []));
    loaded.refused.sort(byPath);
    return loaded;
  }

  async function hasNewSkillsFor(touched: string): Promise<boolean> {
    const roots = await readFiles(workspace, (files) =>
      nestedRoots(path, nested ?? [], { ...layout, files, report: () => {} }, files.realPath(touched)),
    );
    for (const root of roots) touchedRoots.add(root);
    return roots.some((root) => !knownRoots.includes(root));
  }

  return {
    name,
    scope,
    convention,
    owner,
    ...(dialect && { dialect }),
    load,
    ...(watcher && { subscribe: watcher.subscribe }),
    ...(nested && { hasNewSkillsFor }),
  };
}

/** A source of the skills in a folder: each `SKILL.md` below it. A missing folder is empty. */
export function skillDirectory(path: string, options: SkillDirectoryOptions = {}): SkillSource {
  const { workspace, convention, owner } = options;
  const folder = workspace ? expandPath(path, workspace) : resolve(path);
  if (typeof convention !== "object") return locationSource(folder, { ...options, convention });
  // A custom profile cannot be looked up by name later, so store its dialect on the source.
  const dialect = skillDialect({ convention, owner, dialect: options.dialect });
  return locationSource(folder, { ...options, convention: convention.shortName ?? convention.name, dialect });
}
