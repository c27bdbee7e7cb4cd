import { basename, dirname } from "node:path";
import type { Workspace } from "@saddlery/contracts";
import type { ParsedSkill, SkillRules } from "@saddlery/skills-core";
import { readFiles } from "@saddlery/workspace";
import { loadFile } from "./load-file.js";
import { isSkillFile } from "./walk.js";

/** How one skill's file is read. */
export interface LoadSkillFileOptions {
  workspace: Workspace;
  /** Default: `lenient`. */
  rules?: SkillRules;
  /**
   * The real path of a folder. If the file is a link, it must lead to a Markdown file inside that folder, both now and
   * when its body is read.
   */
  confinedTo?: string;
  signal?: AbortSignal;
}

/** Reads the skill at an absolute path, for a source that finds its own files. A `SKILL.md` also gets its folder. */
export async function loadSkillFile(path: string, options: LoadSkillFileOptions): Promise<ParsedSkill> {
  const { workspace, rules = "lenient", confinedTo, signal } = options;
  const realPath = await readFiles(workspace, (files) => files.realPath(path), { signal });
  const folder = isSkillFile(basename(path)) ? dirname(path) : undefined;
  const found = { path, realPath, folder, id: basename(folder ?? path, ".md") };
  return loadFile(
    found,
    { workspace, rules, confinedTo, project: confinedTo, maxFileBytes: 4 * 1024 * 1024 },
    { signal },
  );
}
