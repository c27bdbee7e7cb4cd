import type { Diagnostic } from "@saddlery/contracts";
import type { Skill } from "@saddlery/skills-core";

/** A skill's file, read once for all the checks. */
export interface SkillText {
  path: string;
  text: string;
  /** The skill as parsed leniently, even if its frontmatter is irregular. */
  skill: Skill;
  body: string;
}

export function warning(code: string, path: string, line: number, message: string): Diagnostic {
  return { code, severity: "warning", message, path, line };
}

/** The line of a header field, in any of its spellings. `field` is in kebab-case. */
export function lineOfField({ text, skill }: SkillText, field: string): number {
  const key = new RegExp(`^\\s*["']?${field.replaceAll("-", "[-_ ]?")}["']?\\s*[:：]`, "i");
  const index = text.split("\n", skill.bodyLine).findIndex((line) => key.test(line));
  return Math.max(index, 0) + 1;
}
