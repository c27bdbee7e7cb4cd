import { join, relative, sep } from "node:path";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { expandPath, type Files, findProject, isInside, readFiles, trustsHome } from "@saddlery/workspace";
import { ancestorsOf } from "./ancestors.js";
import type { PromptCache } from "./cache.js";
import { layoutIn, readFolders, readHome, type Setting } from "./folders.js";
import { type Preset, type PresetName, presetNames, presetsFor } from "./presets.js";
import { createReader, type Progress, type Reader, type ReaderOptions } from "./reader.js";
import type { WaitingRule } from "./rules.js";
import type { InstructionSource, LoadedInstructions } from "./types.js";

/** Which files are read. */
export interface FileSourceOptions {
  workspace: Workspace;
  /** Default: `all`. */
  preset?: PresetName;
  /** False leaves out the project's files, for a host that asks before it trusts one. */
  project?: boolean;
  /** Also read the folders above the project's root. Default: only under `claude`. */
  ancestors?: boolean;
  /** Whether a project's file may import or link to this real path outside the project. Default: no. */
  allowOutside?(path: string): boolean | Promise<boolean>;
  /** Default: 4 MiB. */
  maxFileBytes?: number;
  /** Default: the preset's, which is 5 under `all`. */
  maxImportDepth?: number;
  /** How many different `@words` are looked up in one conversation. Default: 10,000. */
  maxImports?: number;
  /** From `createPromptCache()`, for a host with many conversations. */
  cache?: PromptCache;
}

export function presetOf({ workspace, preset = "all", cache }: FileSourceOptions): Preset {
  if (!presetNames.includes(preset))
    throw new SaddleryError(
      "preset-unknown",
      `There is no preset "${preset}". Choose one of: ${presetNames.join(", ")}.`,
    );
  const found = presetsFor(workspace)[preset];
  return cache ? cache.remember(["preset", found], () => found) : found;
}

/** A conversation after one step. A step makes a new one, since `readFiles` may run it several times. */
interface Conversation {
  setting: Setting;
  progress: Progress;
  waiting: WaitingRule[];
  /** What that step added. */
  collected: Reader["collected"];
}

type ReaderFactory = (own: Pick<ReaderOptions, "labelOf" | "progress">) => Reader;

function labelOf(path: string, root: string, home: string): string {
  if (isInside(root, path)) return relative(root, path).replaceAll(sep, "/") || ".";
  return isInside(home, path) ? `~/${relative(home, path).replaceAll(sep, "/")}` : path;
}

/** The folders from a root down to a path. They end above a dependency, which must not add instructions. */
function foldersTo(root: string, path: string): string[] {
  const folders = [root];
  for (const step of relative(root, path).split(sep)) {
    if (step === "node_modules" || step === ".git") break;
    folders.push(join(folders.at(-1) ?? root, step));
  }
  return folders;
}

/** Asks the host once about each path, however often a step runs. */
function askingOnce(allowOutside: FileSourceOptions["allowOutside"]): FileSourceOptions["allowOutside"] {
  const answers = new Map<string, boolean | Promise<boolean>>();
  return (path) => {
    const answer = answers.get(path) ?? allowOutside?.(path) ?? false;
    answers.set(path, answer);
    return answer;
  };
}

/** No step changes an earlier one's results, so conversations that began alike can hold the same ones. */
function sharing(conversation: Conversation, cache: PromptCache | undefined): Conversation {
  const { collected, progress } = conversation;
  const key = ["read", collected, [...progress.offered], [...progress.firstPaths], progress.importsLookedUp];
  return { ...conversation, ...cache?.remember(key, () => ({ collected, progress })) };
}

/** The instruction files around a workspace. It looks only for known names, so a project's size does not matter. */
export function instructionFiles(options: FileSourceOptions): InstructionSource {
  const { workspace, project = true, maxFileBytes, maxImports } = options;
  const preset = presetOf(options);
  const importDepth = options.maxImportDepth ?? preset.importDepth;

  function step(
    work: (readerFor: ReaderFactory, files: Files) => Promise<Conversation>,
    signal?: AbortSignal,
  ): Promise<Conversation> {
    const shared = { importDepth, maxFileBytes, maxImports, allowOutside: askingOnce(options.allowOutside) };
    return readFiles(workspace, (files) => work((own) => createReader({ ...shared, ...own, files }), files), {
      signal,
    });
  }

  async function begin(readerFor: ReaderFactory, files: Files): Promise<Conversation> {
    const { root, folders } = findProject(files.workspace);
    const label = (path: string): string => labelOf(path, root, workspace.home);
    const reader = readerFor({ labelOf: label });
    const setting = { preset, root, labelOf: label, layout: layoutIn(reader, preset, folders) };
    if (project && files.stat(workspace.cwd)?.type !== "directory") {
      const message = "The working folder does not exist, so its instructions could not be read. Check cwd.";
      reader.report({ code: "folder-missing", severity: "error", path: workspace.cwd, message });
    }
    const above = (options.ancestors ?? preset.ancestors) ? ancestorsOf(files, root) : [];
    const waiting = [
      ...(project || trustsHome(workspace) ? await readHome(reader, setting) : []),
      ...(project ? await readFolders(reader, setting, [...above, ...folders.toReversed()]) : []),
    ];
    return { setting, waiting, progress: reader.progress, collected: reader.collected };
  }

  async function touch(before: Conversation, given: string, readerFor: ReaderFactory): Promise<Conversation> {
    const { setting } = before;
    const reader = readerFor({ labelOf: setting.labelOf, progress: before.progress });
    const after = { ...before, progress: reader.progress, collected: reader.collected };
    const path = reader.files.realPath(expandPath(given, workspace));
    if (!preset.isLazy || !isInside(setting.root, path)) return after;
    const rules = [
      ...before.waiting,
      ...(project ? await readFolders(reader, setting, foldersTo(setting.root, path)) : []),
    ];
    const due = new Set(rules.filter((rule) => rule.isFor(path)));
    for (const rule of due) await rule.load(reader);
    return { ...after, waiting: rules.filter((rule) => !due.has(rule)) };
  }

  async function load({ signal }: { signal?: AbortSignal } = {}): Promise<LoadedInstructions> {
    let conversation = sharing(await step(begin, signal), options.cache);
    let queue: Promise<unknown> = Promise.resolve();
    const forPath = (path: string): Promise<LoadedInstructions> => {
      const next = queue.then(async () => {
        conversation = await step((readerFor) => touch(conversation, path, readerFor));
        return conversation.collected;
      });
      queue = next.catch(() => {});
      return next;
    };
    return { ...conversation.collected, forPath };
  }

  return { name: "files", load };
}
