// The two steps of a conversation: its start, and the touch of a file.
import { dirname, join, relative, sep } from "node:path";
import type { Diagnostic } from "@saddlery/contracts";
import { expandPath, findProject, isInside, placeFinder, trustsHome } from "@saddlery/workspace";
import { ancestorsOf, inMainCheckout, markedFolders, reachOf } from "./discovery/ancestors.js";
import { findRivals, readFolders, readSupplements } from "./discovery/folders.js";
import { readHome } from "./discovery/home.js";
import { readListed } from "./discovery/listed.js";
import { createReader, type Progress, type Reader, type ReaderOptions } from "./discovery/reader.js";
import { reportUnreadAbove, reportUnreadAtHome, reportUnreadIn } from "./discovery/unread.js";
import type { WaitingRule } from "./rules/rules.js";
import { readChoices } from "./settings/choices.js";
import { whyLeftOut } from "./settings/left-out.js";
import { closedFoldersOf, listsOf, type Plan } from "./settings/plan.js";
import type { Preset } from "./settings/presets.js";

/**
 * A conversation's state after one step. Each step returns a new object, since `readFiles` may run it several times.
 */
export interface Conversation {
  plan: Plan;
  progress: Progress;
  waiting: WaitingRule[];
  /** What that step added. */
  collected: Reader["collected"];
}

export interface StepOptions
  extends Pick<ReaderOptions, "files" | "imports" | "maxFileBytes" | "maxImports" | "allowOutside"> {
  preset: Preset;
  project: boolean;
  ancestors?: boolean;
  systemRoot?: string;
}

function labelOf(path: string, root: string, home: string): string {
  if (isInside(root, path)) return relative(root, path).replaceAll(sep, "/") || ".";
  return isInside(home, path) ? `~/${relative(home, path).replaceAll(sep, "/")}` : path;
}

/**
 * Lists the folders from `root` down to `path`. It stops at `.git`, and at `node_modules`: a dependency must not add
 * instructions.
 */
function foldersTo(root: string, path: string): string[] {
  const folders = [root];
  for (const step of relative(root, path).split(sep).filter(Boolean)) {
    if (step === "node_modules" || step === ".git") break;
    folders.push(join(folders.at(-1) ?? root, step));
  }
  return folders;
}

function readerFor(options: StepOptions, plan: Plan, pathInHand: string, progress?: Progress): Reader {
  return createReader({
    ...options,
    progress,
    pathInHand,
    strips: plan.preset.instructions.strips,
    labelOf: (path) => labelOf(path, plan.root, options.files.workspace.home),
    whyLeftOut: (path, origin, reader) => whyLeftOut(plan, path, origin, reader),
  });
}

/**
 * What the reader has collected. A file that was skipped by one route and read by another is listed only as read.
 */
function collectedBy({ collected }: Reader): Reader["collected"] {
  const read = new Set(collected.instructions.map(({ path }) => path));
  const skipped = collected.skipped.filter(
    ({ path, status }) => status === "duplicate" || status === "waiting" || !read.has(path),
  );
  return { ...collected, skipped };
}

async function planFor(options: StepOptions, report: (diagnostic: Diagnostic) => void): Promise<Plan> {
  const { files, preset } = options;
  const project = findProject(files.workspace);
  const { root, hasGit } = project;
  const choices = await readChoices(preset, { ...options, root, report });
  const own = choices.rootMarkers
    ? markedFolders(files, project, choices.rootMarkers)
    : project.folders.toReversed();
  const ancestors = reachOf(preset.instructions, hasGit);
  const above =
    (options.ancestors ?? ancestors) ? ancestorsOf(files, own[0] ?? root, ancestors ?? "all") : [];
  return {
    preset,
    choices,
    root,
    hasGit,
    cwd: project.folders[0] ?? root,
    folders: [...above, ...own],
    mainFolders: inMainCheckout(files, root, above),
    closedFolders: closedFoldersOf(files, choices, root),
    rivals: new Map(),
    ...listsOf(preset, choices, report),
  };
}

export async function begin(options: StepOptions): Promise<Conversation> {
  const { files, project } = options;
  const { workspace } = files;
  const remarks: Diagnostic[] = [];
  const plan = await planFor(options, (diagnostic) => remarks.push(diagnostic));
  const reader = readerFor(options, plan, plan.cwd);
  for (const remark of remarks) reader.report(remark);
  if (project && files.stat(workspace.cwd)?.type !== "directory") {
    const message = "The working folder does not exist, so its instructions could not be read. Check cwd.";
    reader.report({ code: "folder-missing", severity: "error", path: workspace.cwd, message });
  }
  const find = placeFinder(workspace, { systemRoot: options.systemRoot });
  const readsHome = project || trustsHome(workspace);
  if (readsHome) await readHome(reader, plan, find);
  if (project) {
    plan.rivals = findRivals(reader, plan);
    await readFolders(reader, plan, plan.folders);
    await readSupplements(reader, plan, plan.folders);
  }
  await readListed(reader, plan, project);
  if (readsHome) reportUnreadAtHome(reader, plan, find);
  if (project && options.ancestors === undefined) reportUnreadAbove(reader, plan);
  if (project) reportUnreadIn(reader, plan, plan.folders);
  return { plan, waiting: reader.waiting, progress: reader.progress, collected: collectedBy(reader) };
}

export async function touch(
  options: StepOptions,
  before: Conversation,
  given: string,
): Promise<Conversation> {
  const { files } = options;
  const { plan } = before;
  const { staysInCwd, keepsRulesWithFolder } = plan.preset.instructions;
  const path = files.realPath(expandPath(given, files.workspace));
  const isLazy = plan.nested.length > 0 || before.waiting.length > 0;
  if (!isLazy || !isInside(staysInCwd ? plan.cwd : plan.root, path))
    return { ...before, collected: { instructions: [], skipped: [], diagnostics: [] } };

  const reader = readerFor(options, plan, path, before.progress);
  reader.waiting = [...before.waiting];
  async function addDue(isNext: (rule: WaitingRule) => boolean): Promise<void> {
    const due = new Set(reader.waiting.filter((rule) => isNext(rule) && rule.origin.isFor(path)));
    reader.waiting = reader.waiting.filter((rule) => !due.has(rule));
    for (const rule of due) await reader.add(rule.path, rule.text, rule.origin);
  }

  const isStart = (folder: string): boolean => plan.folders.includes(folder);
  const isFile = reader.attempt(path, () => files.typeOf(path)) === "file";
  // Skip the folders above `cwd` that were not read at the start.
  const folders = foldersTo(plan.root, isFile ? dirname(path) : path).filter(
    (folder) => options.project && (isStart(folder) || !isInside(folder, plan.cwd)),
  );
  if (keepsRulesWithFolder) {
    for (const folder of folders) {
      await readFolders(reader, plan, [folder]);
      if (!isStart(folder)) await addDue(({ origin }) => origin.folder === folder);
    }
  } else {
    await readFolders(reader, plan, folders);
  }
  await addDue(({ origin }) => (origin.priority ?? 0) >= 0);
  await readSupplements(reader, plan, folders);
  await addDue(() => true);
  reportUnreadIn(reader, plan, folders);
  return { plan, waiting: reader.waiting, progress: reader.progress, collected: collectedBy(reader) };
}
