import type { Skill } from "./skill.js";

const PREFIX = "(?:CLAUDE|SESHAT|SADDLERY)";
const PLACEHOLDER = new RegExp(
  String.raw`(\\?)(\$\{${PREFIX}_(?:SKILL_DIR|(PROJECT_DIR|SESSION_ID))\}|\$${PREFIX}_SKILL_DIR(?!\w)|(?<![{$])\{baseDir\})`,
  "g",
);

/**
 * What a skill's folder placeholders stand for: its `folder`, or else `skill://<name>`. That address is no
 * path on any disk, so a command that uses it fails instead of reaching some other file.
 */
export function skillLocation({ name, folder }: Pick<Skill, "name" | "folder">): string {
  // A lone surrogate cannot be encoded.
  return folder || `skill://${encodeURIComponent(name.replace(/\p{Cs}/gu, "\uFFFD"))}`;
}

/**
 * Fills `${CLAUDE_SKILL_DIR}`, `{baseDir}` and their kin with `skillLocation`, in text that takes no arguments. The
 * project's folder and the session's id are filled too, if they are given.
 */
export function fillSkillFolder(
  skill: Pick<Skill, "name" | "folder">,
  text: string,
  { projectDir, sessionId }: { projectDir?: string; sessionId?: string } = {},
): string {
  const values: Record<string, string | undefined> = { PROJECT_DIR: projectDir, SESSION_ID: sessionId };
  return text.replace(PLACEHOLDER, (whole, backslash: string, placeholder: string, other?: string) => {
    const value = other === undefined ? skillLocation(skill) : values[other];
    if (value === undefined) return whole;
    return backslash ? placeholder : value;
  });
}
