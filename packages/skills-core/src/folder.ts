import type { Skill } from "./skill.js";

const VARIABLE = "(?:CLAUDE|SESHAT|SADDLERY)_SKILL_DIR";
const FOLDER_PLACEHOLDER = new RegExp(
  String.raw`(\\?)(\$\{${VARIABLE}\}|\$${VARIABLE}(?!\w)|(?<![{$])\{baseDir\})`,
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

/** Fills `${CLAUDE_SKILL_DIR}`, `{baseDir}` and their kin with `skillLocation`, and leaves all other placeholders. */
export function fillSkillFolder(skill: Pick<Skill, "name" | "folder">, text: string): string {
  return text.replace(FOLDER_PLACEHOLDER, (_, backslash: string, placeholder: string) =>
    backslash ? placeholder : skillLocation(skill),
  );
}
