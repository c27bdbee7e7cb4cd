// Where the agent finds a skill's files, and how it is told.
import { type Diagnostic, errorMessage } from "@saddlery/contracts";
import { type CatalogSkill, fillSkillFolder, skillLocation } from "@saddlery/skills-core";
import type { Access } from "../access/access.js";
import type { RemoteSkills } from "../access/remote-skills.js";
import { fileEntryOf } from "../listing/listing.js";
import type { SkillSessionOptions } from "../types.js";
import type { FileCopies } from "./copies.js";
import { ALL_FILES, FILE_TOOL } from "./tool.js";

const MAX_LISTED_FILES = 50;

/** What finding a skill's files needs from its session. */
export interface ResourceContext extends SkillSessionOptions {
  access: Access;
  remote: RemoteSkills;
  copies?: FileCopies;
  report(diagnostic: Diagnostic): void;
}

/** A skill's files, as the agent can reach them. */
export interface Resources {
  /** What the folder placeholders point to: a copy, or else the skill's own folder, if it has one. */
  folder?: string;
  files: string[];
  /** The agent's own tools cannot open `folder`. */
  needsTool: boolean;
}

/** Whether a skill has files that the agent cannot open itself. */
export function needsFileTool(skill: CatalogSkill, { canOpenFiles }: SkillSessionOptions): boolean {
  if (!skill.readFile) return false;
  if (!skill.folder) return true;
  if (canOpenFiles === undefined) return skill.fileSystem !== undefined;
  return !(typeof canOpenFiles === "function" ? canOpenFiles(skill) : canOpenFiles);
}

/** Lists a skill's files, and has them copied if the host can. A failure of either costs only a warning. */
export async function resourcesOf(
  skill: CatalogSkill,
  context: ResourceContext,
  signal?: AbortSignal,
): Promise<Resources> {
  const { access, copies, report } = context;
  const { name, path, folder } = skill;
  const needsTool = needsFileTool(skill, context);
  let files: string[] = [];
  let isWhole = true;
  const onGap = (reason: string): void => {
    isWhole = false;
    const message = `Some files of "${name}" are not listed: ${reason}`;
    report({ code: "skill-files-unlisted", severity: "warning", path, message });
  };
  try {
    // `read_skill_file` and copies cannot ask the user about a file, so omit files that match an ask rule.
    files = await access.filesOf(skill, needsTool ? "model" : "host", { signal, onGap });
  } catch (error) {
    signal?.throwIfAborted();
    const message = `The files of "${name}" could not be listed, so it was loaded without them: ${errorMessage(error)}`;
    report({ code: "skill-files-unlisted", severity: "warning", path, message });
  }
  if (!folder && !skill.readFile && files.length > 0) {
    const message = `The files of "${name}" are out of reach, since it has neither a folder nor readFile().`;
    report({ code: "skill-files-unlisted", severity: "warning", path, message });
  }
  // A server's file may be fetched only when it is read, so none is copied.
  if (!needsTool || !copies || skill.remote || files.length === 0) return { folder, files, needsTool };
  try {
    if (!isWhole) throw new Error("Not all of them could be listed.");
    return { folder: await copies.write(skill, files, signal), files, needsTool: false };
  } catch (error) {
    signal?.throwIfAborted();
    const message = `The files of "${name}" could not be copied, so its scripts cannot run: ${errorMessage(error)}`;
    report({ code: "skill-files-unwritten", severity: "warning", path, message });
    return { folder, files, needsTool };
  }
}

/** The lines that follow a skill's body. */
export function resourceLines(skill: CatalogSkill, { folder, files, needsTool }: Resources): string[] {
  const lines = folder ? [`This skill's folder, where its relative paths start: ${folder}`] : [];
  if (files.length === 0) return lines;
  if (!folder && needsTool)
    lines.push(
      `This skill's files are at ${skillLocation(skill)}, which is on no disk, so no command can use them.`,
    );
  lines.push(`Its files, to be read ${needsTool ? `with ${FILE_TOOL}, and ` : ""}only when needed:`);
  lines.push(...files.slice(0, MAX_LISTED_FILES).map(fileEntryOf));
  const more = files.length - MAX_LISTED_FILES;
  if (more > 0) lines.push(`- and ${more} more${needsTool ? `, which the path "${ALL_FILES}" lists` : ""}`);
  return lines;
}

/** A skill's rules about tools, with their folder placeholders pointing to where its scripts are. */
export function withLocatedRules(skill: CatalogSkill, context: ResourceContext): CatalogSkill {
  const located = context.copies?.located(skill) ?? skill;
  const filled = (rules?: string[]): string[] | undefined =>
    rules?.map((rule) => fillSkillFolder(located, rule, context));
  return {
    ...skill,
    allowedTools: filled(skill.allowedTools),
    disallowedTools: filled(skill.disallowedTools),
  };
}
