// Adapts the skill tools to MCP clients: the listing is sized so that no client truncates it, and the tools are loaded
// from the start.
import type { Tool } from "@saddlery/contracts";
import { estimateTokens } from "@saddlery/contracts/tokens";
import type { CatalogSkill } from "@saddlery/skills-core";
import { KEPT_ON_DEMAND, KEPT_UP_FRONT } from "../options.js";
import type { ServedSkills, ServeOptions } from "../types.js";

export const SEARCH_SKILLS = "search_skills";

/** The skills that the model may load. */
export function skillsForModel(skills: ServedSkills): Promise<CatalogSkill[]> {
  return skills.search("", { limit: Number.POSITIVE_INFINITY });
}

/** The name of the tool that loads a skill, which a host may choose. Without skills there is no such tool. */
export async function skillToolName(skills: ServedSkills): Promise<string | undefined> {
  const [first, second] = await skills.tools();
  return second?.name === SEARCH_SKILLS ? first?.name : undefined;
}

/** A listing's budget is in tokens and a client's limit in characters, so the budget is lowered until it fits. */
function listingWithin(skills: ServedSkills, maxLength: number): string {
  let { text } = skills.listing();
  let maxTokens = estimateTokens(text);
  while (text.length > maxLength && maxTokens > 0) {
    maxTokens = Math.floor(maxTokens * Math.min(maxLength / text.length, 0.98));
    text = skills.listing({ maxTokens }).text;
  }
  return text;
}

function fittedDescription(skills: ServedSkills, description: string, maxLength: number): string {
  if (description.length <= Math.min(maxLength, KEPT_UP_FRONT)) return description;
  // Put the notice first, so that it survives wherever a client truncates the description.
  const notice = `If the list below is cut short, find the other skills with ${SEARCH_SKILLS}.\n`;
  return notice + listingWithin(skills, maxLength - notice.length);
}

/**
 * Fits the skill tools' descriptions to the limit, and marks the short ones `alwaysLoad`. A long one is left to the
 * client's tool search, since clients keep more of a description that is found that way.
 */
export async function withFittedSkillTools(
  tools: Tool[],
  skills: ServedSkills,
  { maxDescriptionLength = KEPT_ON_DEMAND }: ServeOptions,
): Promise<Tool[]> {
  const names = (await skills.tools()).map(({ name }) => name);
  const loader = await skillToolName(skills);
  return tools.map((tool) => {
    if (!names.includes(tool.name)) return tool;
    const description =
      tool.name === loader
        ? fittedDescription(skills, tool.description, maxDescriptionLength)
        : tool.description;
    return { ...tool, description, alwaysLoad: description.length <= KEPT_UP_FRONT };
  });
}
