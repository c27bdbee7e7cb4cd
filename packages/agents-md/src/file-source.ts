import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { expandPath, findProject, isInside, readText, realPath } from "@saddlery/workspace";
import { type Preset, type PresetName, presetNames, presetsFor } from "./presets.js";
import { createReader, isPresent, type Origin } from "./reader.js";
import { readRules, type WaitingRule } from "./rules.js";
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
}

export function presetOf({ workspace, preset = "all" }: FileSourceOptions): Preset {
  if (!presetNames.includes(preset))
    throw new SaddleryError(
      "preset-unknown",
      `There is no preset "${preset}". Choose one of: ${presetNames.join(", ")}.`,
    );
  return presetsFor(workspace)[preset];
}

/** The checkout that a worktree was made from, unless that is a bare repository. */
function mainCheckoutOf(root: string): string | undefined {
  try {
    const gitFolder = resolve(root, (readText(join(root, ".git")) ?? "").replace("gitdir:", "").trim());
    const [, main] = /^(.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(gitFolder) ?? [];
    const config = main && readText(join(main, ".git", "config"));
    return main && config !== undefined && !/^[ \t]*bare[ \t]*=[ \t]*true/m.test(config)
      ? realPath(main)
      : undefined;
  } catch {
    return undefined;
  }
}

/** The folders above a root, outermost first. */
function ancestorsOf(root: string): string[] {
  const above = (folder: string): string[] =>
    dirname(folder) === folder ? [] : [...above(dirname(folder)), dirname(folder)];
  const main = mainCheckoutOf(root);
  return above(root).filter((folder) => main === undefined || !isInside(main, folder));
}

/** The instruction files around a workspace. It looks only for known names, so a project's size does not matter. */
export function instructionFiles(options: FileSourceOptions): InstructionSource {
  const { workspace, project = true, maxFileBytes, allowOutside } = options;
  const preset = presetOf(options);

  async function load(): Promise<LoadedInstructions> {
    const { root, folders } = findProject(workspace);
    const labelOf = (path: string): string => {
      if (isInside(root, path)) return relative(root, path).replaceAll(sep, "/") || ".";
      return isInside(workspace.home, path)
        ? `~/${relative(workspace.home, path).replaceAll(sep, "/")}`
        : path;
    };
    const reader = createReader({
      workspace,
      importDepth: options.maxImportDepth ?? preset.importDepth,
      maxFileBytes,
      maxImports: options.maxImports,
      labelOf,
      allowOutside,
    });
    const chain = [
      ...((options.ancestors ?? preset.ancestors) ? ancestorsOf(root) : []),
      ...folders.toReversed(),
    ];
    const layoutIn = (within: string[]) =>
      preset.layouts.find((candidate) =>
        within.some((folder) => candidate.flat().some((name) => isPresent(join(folder, name)))),
      );
    const layout = layoutIn(folders);
    let waiting: WaitingRule[] = [];

    async function readFirst(paths: string[], origin: Origin): Promise<void> {
      const present = paths.filter(isPresent);
      if (!present.map(reader.isNew).every(Boolean)) return;
      let winner: string | undefined;
      for (const path of present) {
        const text = winner ? undefined : await reader.open(path, origin);
        if (winner)
          reader.skip(
            path,
            origin,
            realPath(path) === realPath(winner) ? "duplicate" : "shadowed",
            `${winner} takes its place`,
          );
        if (text === undefined) continue;
        if (text.trim() !== "") winner = path;
        await reader.add(path, text, origin);
      }
    }

    async function readFolder(folder: string): Promise<void> {
      const origin: Origin = {
        layer: "repository",
        governs: labelOf(folder),
        boundary: isInside(root, folder) ? root : folder,
      };
      for (const group of layout ?? layoutIn([folder]) ?? [])
        await readFirst(
          group.map((name) => join(folder, name)),
          origin,
        );
      for (const name of preset.rules ?? [])
        waiting = waiting.concat(await readRules(join(folder, name), folder, origin, reader));
    }

    async function readFor(given: string): Promise<LoadedInstructions> {
      const path = realPath(expandPath(given, workspace));
      if (preset.isLazy && isInside(root, path)) {
        let folder = root;
        for (const step of project ? ["", ...relative(root, path).split(sep)] : []) {
          // A dependency must not add instructions.
          if (step === "node_modules" || step === ".git") break;
          folder = join(folder, step);
          await readFolder(folder);
        }
        const due = new Set(waiting.filter((rule) => rule.isFor(path)));
        waiting = waiting.filter((rule) => !due.has(rule));
        for (const rule of due) await rule.load();
      }
      return reader.take();
    }

    if (project && !existsSync(`${workspace.cwd}${sep}.`)) {
      const message = "The working folder does not exist, so its instructions could not be read. Check cwd.";
      reader.report({ code: "folder-missing", severity: "error", path: workspace.cwd, message });
    }
    await readFirst(preset.global, { layer: "global" });
    for (const folder of preset.globalRules ?? [])
      waiting = waiting.concat(await readRules(folder, root, { layer: "global" }, reader));
    for (const folder of project ? chain : []) await readFolder(folder);

    let queue: Promise<unknown> = Promise.resolve();
    const forPath = (path: string): Promise<LoadedInstructions> => {
      const next = queue.then(() => readFor(path));
      queue = next.catch(() => {});
      return next;
    };
    return { ...reader.take(), forPath };
  }

  return { name: "files", load };
}
