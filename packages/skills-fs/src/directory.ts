import { basename, resolve } from "node:path";
import { compareText, type Diagnostic } from "@saddlery/contracts";
import type {
  LoadedSkills,
  ParsedSkill,
  RefusedSkill,
  SkillRules,
  SkillScope,
  SkillSource,
} from "@saddlery/skills-core";
import { realPath, watchFolders } from "@saddlery/workspace";
import { createHeadReader } from "./head.js";
import { type FileOptions, loadFile } from "./load-file.js";
import { nestedRoots } from "./nested-roots.js";
import { type Found, type WalkOptions, walk } from "./walk.js";

/** Limits on discovery. Passing one gives a diagnostic that names it. */
export interface SkillLimits {
  /** Default: 4 MiB. */
  maxFileBytes?: number;
  /** Default: 64 KiB. */
  maxHeaderBytes?: number;
  /** Folders below a root. Default: 6. */
  maxDepth?: number;
  /** Entries visited below a root. Default: 200,000. */
  maxEntries?: number;
}

/** How a folder of skills is read. */
export interface SkillDirectoryOptions extends SkillLimits {
  /** The source's name. Default: the path. */
  name?: string;
  /** Default: `host`. Links in a `project` folder must lead to skill files. */
  scope?: SkillScope;
  convention?: string;
  owner?: string;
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

/** What conventions can ask for besides. */
export interface LocationOptions extends SkillDirectoryOptions {
  /** The real path of the project. Default, in `project` scope: the folder itself. */
  project?: string;
  /** The path is a project, whose sub-folders are searched for `<one of these>/skills`. */
  nested?: string[];
  /** A skill also answers to its folder's place, such as `food:jam`. */
  placeAliases?: boolean;
}

function refusal({ path, folder }: Found, diagnostics: Diagnostic[]): RefusedSkill {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const name = folder ? basename(folder) : basename(path, ".md");
  return { name, path, reason: errors.map(({ message }) => message).join(" ") };
}

export function locationSource(path: string, options: LocationOptions): SkillSource {
  const { name = path, scope = "host", convention, owner, rules = "lenient" } = options;
  const { maxFileBytes = 4 * 1024 * 1024, maxHeaderBytes, maxDepth = 6, maxEntries = 200_000 } = options;

  function* find(
    hooks: Pick<WalkOptions, "report" | "onBarren" | "onFolder" | "readHead">,
  ): Generator<Found[]> {
    const { flat = false, confined = false, exclude = [], nested } = options;
    const walkOptions: WalkOptions = { maxDepth, maxEntries, flat, confined, exclude, ...hooks };
    for (const root of nested ? nestedRoots(path, nested, walkOptions) : [path])
      yield* walk(root, walkOptions);
  }

  async function load({ signal }: { signal?: AbortSignal } = {}): Promise<LoadedSkills> {
    const loaded: Required<LoadedSkills> = { skills: [], diagnostics: [], refused: [] };
    const report = (diagnostic: Diagnostic): void => void loaded.diagnostics.push(diagnostic);
    const onBarren = (folder: string): void => {
      const message = "This folder has no SKILL.md.";
      report({
        code: "skill-file-missing",
        severity: rules === "lenient" ? "info" : "error",
        path: folder,
        message,
      });
      if (rules !== "lenient") loaded.refused.push({ name: basename(folder), path: folder, reason: message });
    };
    const project = scope === "project" ? (options.project ?? realPath(path)) : undefined;
    const fileOptions: FileOptions = {
      rules,
      maxFileBytes,
      maxHeaderBytes,
      project,
      confinedTo: options.confined ? realPath(path) : undefined,
    };
    const record = (found: Found, { skill, diagnostics }: ParsedSkill): void => {
      if (diagnostics.length > 0) loaded.diagnostics.push(...diagnostics);
      if (!skill) return void loaded.refused.push(refusal(found, diagnostics));
      if (options.placeAliases && found.id !== skill.name) skill.aliases = [found.id];
      loaded.skills.push(skill);
    };
    for (const batch of find({ report, onBarren, readHead: createHeadReader(maxFileBytes) })) {
      signal?.throwIfAborted();
      for (const found of batch) record(found, await loadFile(found, fileOptions));
      await new Promise(setImmediate);
    }
    if (options.laterWins) loaded.skills.reverse();
    // The walk runs ahead of the parser, so their findings come interleaved.
    const byPath = (a: { path?: string }, b: { path?: string }): number =>
      compareText(a.path ?? "", b.path ?? "");
    loaded.diagnostics.sort(byPath);
    loaded.refused.sort(byPath);
    return loaded;
  }

  if (!options.watch) return { name, scope, convention, owner, load };

  const watchFaults = new Map<string, Diagnostic>();
  return {
    name,
    scope,
    convention,
    owner,
    async load(loadOptions) {
      const loaded = await load(loadOptions);
      return { ...loaded, diagnostics: [...(loaded.diagnostics ?? []), ...watchFaults.values()] };
    },
    subscribe: (onChange) =>
      watchFolders({
        discover(onFolder) {
          watchFaults.clear();
          Array.from(find({ onFolder, report: () => {}, onBarren: () => {}, readHead: () => undefined }));
        },
        // In the project at large, only a new or removed entry can bring skills.
        isRelevant: (changed, event) => !options.nested || event === "rename" || /\.md$/i.test(changed),
        onChange,
        onFault: (fault) => watchFaults.set(fault.code, fault),
      }),
  };
}

/** A source of the skills in a folder: each `SKILL.md` below it. A missing folder is empty. */
export function skillDirectory(path: string, options: SkillDirectoryOptions = {}): SkillSource {
  return locationSource(resolve(path), options);
}
