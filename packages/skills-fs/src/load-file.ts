import { basename } from "node:path";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { type ParsedSkill, parseSkill, type Skill, type SkillRules } from "@saddlery/skills-core";
import { isInside, readText, realPath } from "@saddlery/workspace";
import { listFilesIn, readFileIn } from "./skill-folder.js";
import { type Found, isSkillFile } from "./walk.js";

export interface FileOptions {
  rules: SkillRules;
  maxFileBytes: number;
  maxHeaderBytes?: number;
  /** The real path of the project whose links are not to be trusted. */
  project?: string;
  /** The real path of the folder that no link may leave. */
  confinedTo?: string;
}

/** Keeps a link such as `SKILL.md -> ~/.aws/credentials` out of a prompt. */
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

function parseWhole(path: string, options: FileOptions): Promise<ParsedSkill> {
  // Checked on every read, since a link can change between discovery and activation.
  const real = realPath(path);
  checkTarget(path, real, options);
  const text = readText(real, { maxBytes: options.maxFileBytes });
  if (text === undefined) throw new SaddleryError("file-not-found", `${path} is gone. Refresh the catalog.`);
  return parseSkill(text, { path, rules: options.rules, maxHeaderBytes: options.maxHeaderBytes });
}

function attachFiles(
  skill: Skill,
  { path, realPath: identity, folder, holdsSkills }: Found,
  options: FileOptions,
): void {
  skill.identity = identity;
  skill.body = async () => {
    const current = await parseWhole(path, options);
    if (current.skill) return current.skill.body();
    const reasons = current.diagnostics
      .filter(({ severity }) => severity === "error")
      .map(({ message }) => message);
    throw new SaddleryError("skill-invalid", `${path} is no longer a skill. ${reasons.join(" ")}`);
  };
  if (folder === undefined) return;
  skill.folder = folder;
  skill.readFile = async (file) => readFileIn({ folder, holdsSkills }, file, options.maxFileBytes);
  skill.files = async () => listFilesIn({ folder, holdsSkills });
}

/** Reads a skill's header, and leaves its body on disk. Never rejects. */
export async function loadFile(found: Found, options: FileOptions): Promise<ParsedSkill> {
  const { path, head } = found;
  try {
    checkTarget(path, found.realPath, options);
    let parsed = head
      ? await parseSkill(head, { path, rules: options.rules, maxHeaderBytes: options.maxHeaderBytes })
      : undefined;
    // A repair, or a description taken from the body, depends on more than the head.
    if (!parsed?.skill || parsed.diagnostics.length > 0) parsed = await parseWhole(path, options);
    if (parsed.skill) attachFiles(parsed.skill, found, options);
    return parsed;
  } catch (error) {
    const code = error instanceof SaddleryError ? error.code : "file-unreadable";
    return { diagnostics: [{ code, severity: "error", path, message: errorMessage(error) }] };
  }
}
