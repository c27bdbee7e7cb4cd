// A role that may load a skill may read its files, and one that may not load it may not read them either.
import { type Diagnostic, matchesWildcard } from "@saddlery/contracts";
import type { RegistryViewOptions } from "@saddlery/tool-registry";

export const FILE_TOOL = "read_skill_file";

/** The rules, and for each that names the skill tool, the same rule about `read_skill_file`. */
function mirrored(
  rules: readonly string[] | undefined,
  namesSkillTool: (name: string) => boolean,
): string[] | undefined {
  return rules?.flatMap((rule) => {
    const [, name = "", pattern = ""] = /^([^(]*)(.*)$/s.exec(rule) ?? [];
    return namesSkillTool(name.trim().toLowerCase()) ? [rule, FILE_TOOL + pattern] : [rule];
  });
}

/** As in a policy, a restricting rule is read broadly, and an allowing one narrowly. */
export function withFileTool(limit: RegistryViewOptions, skillTool: string): RegistryViewOptions {
  const tool = skillTool.toLowerCase();
  return {
    ...limit,
    allowedTools: mirrored(limit.allowedTools, (name) => name === tool),
    disallowedTools: mirrored(limit.disallowedTools, (name) => matchesWildcard(name, tool)),
  };
}

/** The tool comes and goes with the skills that need it, so a rule that finds it missing is no mistake. */
export function isAboutMissingFileTool({ code, message }: Diagnostic): boolean {
  return code === "rule-unmatchable" && message.startsWith(`The allowed tool "${FILE_TOOL}`);
}
