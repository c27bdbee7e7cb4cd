// Where the tokens of a request go.
import type { Section } from "@saddlery/agents-md";
import type { Tool, ToolSearch } from "@saddlery/contracts";
import { estimateTokens, estimateToolTokens } from "@saddlery/contracts/tokens";
import { createRegistry } from "@saddlery/tool-registry";
import { PROMPT_PARTS } from "../sessions/prompt.js";
import { seenByModel, type Trial } from "./trial.js";
import type { Cost, ModeCost, Report } from "./types.js";

const TOOL_SEARCH_MODES: ToolSearch[] = ["list", "call", "anthropic", "openai"];

export const tokensOf = (items: { tokens: number }[]): number =>
  items.reduce((total, { tokens }) => total + tokens, 0);

/**
 * Returns the cost of one section of the system prompt. The preamble and the skill listing return no entry: the
 * listing's lines are counted per skill.
 */
function sectionCosts({ layer, path, text }: Section, { conversation, serverNames }: Trial): Cost[] {
  if (layer === "preamble" || path === PROMPT_PARTS.skills) return [];
  const tokens = estimateTokens(text);
  const { role } = conversation.plan.configuration;
  if (role && path === PROMPT_PARTS.role(role.name)) return [{ kind: "role", name: role.name, tokens }];
  if (path === PROMPT_PARTS.mandatorySkills) return [{ kind: "skill", name: path, tokens }];
  const server = serverNames.find((name) => path === PROMPT_PARTS.server(name));
  if (server !== undefined) return [{ kind: "server", name: "instructions", server, tokens }];
  return [{ kind: "instructions", name: path ?? layer, tokens }];
}

/**
 * Splits a request's tokens into costs. `skillTool` names the tool whose description lists the skills. Its tokens
 * beyond the skills' own lines count as `wording`.
 */
export function costsOf(
  trial: Trial,
  { skills, tools, tokens }: Pick<Report, "skills" | "tools" | "tokens">,
  skillTool: string,
): Cost[] {
  const parts: Cost[] = [
    ...trial.prompt.sections.flatMap((section) => sectionCosts(section, trial)),
    ...skills.flatMap(({ name, tokens }): Cost[] => (tokens > 0 ? [{ kind: "skill", name, tokens }] : [])),
    ...tools
      .filter(({ name }) => name !== skillTool)
      .map((tool): Cost => ({ kind: tool.server === undefined ? "tool" : "server", ...tool })),
  ];
  const rest = tokens.total - tokensOf(parts);
  const wording: Cost = { kind: "wording", name: "the prompt's preamble and the skill tool", tokens: rest };
  return rest === 0 ? parts : [...parts, wording];
}

async function modeCost(mode: ToolSearch, available: Tool[]): Promise<ModeCost> {
  const listed = seenByModel(await createRegistry({ tools: available, toolSearch: mode }).list());
  const names = new Set(listed.map(({ name }) => name));
  return {
    mode,
    listed: listed.length,
    searchable: available.filter(({ name }) => !names.has(name)).length,
    tokens: listed.reduce((total, tool) => total + estimateToolTokens(tool), 0),
  };
}

export const modeCosts = (available: Tool[]): Promise<ModeCost[]> =>
  Promise.all(TOOL_SEARCH_MODES.map((mode) => modeCost(mode, available)));
