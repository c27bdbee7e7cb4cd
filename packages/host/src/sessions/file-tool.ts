// Permission to load a skill also grants permission to read its files with `read_skill_file`. This does not extend to a
// host's own tool of the same name.
import {
  type Diagnostic,
  matchesWildcard,
  type Tool,
  type ToolGrants,
  type ToolSource,
} from "@saddlery/contracts";
import type { RegistryViewOptions } from "@saddlery/tool-registry";

export const FILE_TOOL = "read_skill_file";

/** Wraps a skill session's tool source, so that `isFileTool` can tell its `read_skill_file` from a namesake. */
export function followFileTool(skills: ToolSource): { source: ToolSource; isFileTool(tool: Tool): boolean } {
  const own = new WeakSet<Tool>();
  async function tools(): Promise<Tool[]> {
    const offered = await skills.tools();
    for (const tool of offered) if (tool.name === FILE_TOOL) own.add(tool);
    return offered;
  }
  const { name, subscribe, diagnostics } = skills;
  return { source: { name, subscribe, diagnostics, tools }, isFileTool: (tool) => own.has(tool) };
}

export const allowingFileTool = (grants: ToolGrants): ToolGrants => ({
  ...grants,
  allow: [...(grants.allow ?? []), FILE_TOOL],
});

/** Returns the rules, adding a matching rule for `read_skill_file` after each one that names the skill tool. */
function mirrored(
  rules: readonly string[] | undefined,
  namesSkillTool: (name: string) => boolean,
): string[] | undefined {
  return rules?.flatMap((rule) => {
    const [, name = "", pattern = ""] = /^([^(]*)(.*)$/s.exec(rule) ?? [];
    return namesSkillTool(name.trim().toLowerCase()) ? [rule, FILE_TOOL + pattern] : [rule];
  });
}

/**
 * Extends a limit's rules about the skill tool to `read_skill_file`. As in a policy, deny rules are read broadly
 * (wildcards count), and allow rules narrowly (only the tool's own name counts).
 */
export function withFileTool(limit: RegistryViewOptions, skillTool: string): RegistryViewOptions {
  const tool = skillTool.toLowerCase();
  return {
    ...limit,
    allowedTools: mirrored(limit.allowedTools, (name) => name === tool),
    disallowedTools: mirrored(limit.disallowedTools, (name) => matchesWildcard(name, tool)),
  };
}

/**
 * Whether a diagnostic reports a rule for `read_skill_file` as unmatchable. That is not a mistake, since the tool is
 * offered only while a skill needs it. The check relies on the message quoting the rule.
 */
export function isAboutMissingFileTool({ code, message }: Diagnostic): boolean {
  return code === "rule-unmatchable" && message.includes(`"${FILE_TOOL}`);
}
