import { skillDialect } from "./dialect.js";
import { fillSkillFolder } from "./folder.js";
import type { CatalogSkill } from "./skill.js";

const TURNS_BY_EFFORT: ReadonlyMap<string | undefined, number> = new Map([
  ["minimal", 10],
  ["low", 20],
  ["high", 100],
  ["xhigh", 150],
  ["max", 150],
  ["maximum", 150],
]);

/** How a skill runs as a sub-agent. */
export interface SubagentType {
  /** The skill's `agent`, or else its name. */
  name: string;
  description: string;
  model?: string;
  /** Absent: all of the parent's tools. Empty: none. */
  allowedTools?: string[];
  disallowedTools?: string[];
  maxTurns: number;
  systemPrompt(): Promise<string>;
}

/**
 * Describes a skill as a sub-agent. Without `allowed-tools` it gets no tools, unless its dialect has `inheritsTools`.
 */
export function subagentType(skill: CatalogSkill): SubagentType {
  const { inheritsTools } = skillDialect(skill.origin);
  const filled = (rules?: string[]): string[] | undefined =>
    rules?.map((rule) => fillSkillFolder(skill, rule));
  return {
    name: skill.agent && skill.agent !== "true" ? skill.agent : skill.name,
    description: skill.whenToUse ?? skill.description,
    model: skill.model,
    allowedTools: filled(skill.allowedTools) ?? (inheritsTools ? undefined : []),
    disallowedTools: filled(skill.disallowedTools),
    maxTurns: TURNS_BY_EFFORT.get(skill.effort) ?? 50,
    systemPrompt: async () => fillSkillFolder(skill, await skill.body()),
  };
}
