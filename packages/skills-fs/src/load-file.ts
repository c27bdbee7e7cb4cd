import { basename } from "node:path";
import type { SkillLayout } from "@saddlery/clients";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { type ParsedSkill, parseSkill, type Skill, type SkillRules } from "@saddlery/skills-core";
import { type Files, isInside, readFiles } from "@saddlery/workspace";
import { listFilesIn, readFileIn } from "./skill-folder.js";
import { overrideIn } from "./switches/policy-file.js";
import { type Found, failureAt, isSkillFile } from "./walk.js";

type Call = { signal?: AbortSignal };

export interface FileOptions {
  workspace: Workspace;
  rules: SkillRules;
  requires?: SkillLayout["requires"];
  maxFileBytes: number;
  maxHeaderBytes?: number;
  /** The real path of the project whose links are not to be trusted. */
  project?: string;
  /** The real path of the folder that no link may leave. */
  confinedTo?: string;
}

/** Throws if a link's target is not allowed, which keeps `SKILL.md -> ~/.aws/credentials` out of a prompt. */
function checkTarget(path: string, real: string, { project, confinedTo }: FileOptions): void {
  if (real === path) return;
  const isSkill =
    project === undefined || isSkillFile(basename(real)) || (/\.md$/i.test(real) && isInside(project, real));
  if (!isSkill || (confinedTo !== undefined && !isInside(confinedTo, real))) {
    throw new SaddleryError(
      "link-outside",
      `This links to ${real}, which is not a skill file that it may use. Copy the text in instead.`,
    );
  }
}

function parse(
  text: string,
  path: string,
  { rules, requires, maxHeaderBytes }: FileOptions,
): Promise<ParsedSkill> {
  return parseSkill(text, { path, rules, requires, maxHeaderBytes });
}

async function readWhole(path: string, options: FileOptions, call?: Call): Promise<string> {
  const read = (files: Files): string | undefined => {
    // Checked on every read, since a link can change between discovery and activation.
    const real = files.realPath(path);
    checkTarget(path, real, options);
    return files.readText(real, { maxBytes: options.maxFileBytes });
  };
  const text = await readFiles(options.workspace, read, call);
  if (text === undefined) throw new SaddleryError("file-not-found", `${path} is gone. Refresh the catalog.`);
  return text;
}

async function parseWhole(path: string, options: FileOptions, call?: Call): Promise<ParsedSkill> {
  return parse(await readWhole(path, options, call), path, options);
}

function attachFiles(
  skill: Skill,
  { path, realPath: identity, folder, holdsSkills }: Found,
  options: FileOptions,
): void {
  skill.identity = identity;
  skill.body = async (call?: Call) => {
    const current = await parseWhole(path, options, call);
    if (current.skill) return current.skill.body();
    const reasons = current.diagnostics
      .filter(({ severity }) => severity === "error")
      .map(({ message }) => message);
    throw new SaddleryError("skill-invalid", `${path} is no longer a skill. ${reasons.join(" ")}`);
  };
  skill.fileText = (call?: Call) => readWhole(path, options, call);
  if (folder === undefined) return;
  skill.folder = folder;
  const { workspace, maxFileBytes } = options;
  if (workspace.fs) skill.fileSystem = workspace.fs.name;
  const place = { folder, holdsSkills };
  skill.readFile = (file, { signal, maxBytes = maxFileBytes } = {}) =>
    readFiles(workspace, (files) => readFileIn(files, place, file, maxBytes), { signal });
  skill.files = async ({ signal, onGap } = {}) => {
    const { paths, gaps } = await readFiles(workspace, (files) => listFilesIn(files, place), { signal });
    for (const gap of gaps) onGap?.(gap);
    return paths;
  };
}

/** Reads a skill's header, and leaves its body on disk. Never rejects. */
export async function loadFile(found: Found, options: FileOptions, call?: Call): Promise<ParsedSkill> {
  const { path, head } = found;
  try {
    checkTarget(path, found.realPath, options);
    let parsed = head ? await parse(head, path, options) : undefined;
    // A missing description is taken from the body.
    const needsBody = parsed?.diagnostics.some(({ code }) => code === "skill-description-missing");
    if (!parsed?.skill || needsBody) parsed = await parseWhole(path, options, call);
    const { skill, diagnostics } = parsed;
    if (!skill) return parsed;
    attachFiles(skill, found, options);
    const override = found.policy && (await overrideIn(found.policy, (fault) => diagnostics.push(fault)));
    if (override) skill.override = override;
    return parsed;
  } catch (error) {
    return { diagnostics: [failureAt(path, error)] };
  }
}
