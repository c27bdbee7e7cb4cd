import { abortable, SaddleryError } from "@saddlery/contracts";
import { type CatalogSkill, skillDialect, subagentType } from "@saddlery/skills-core";
import { needsFileTool, type ResourceContext, withLocatedRules } from "../files/resources.js";
import { FILE_TOOL } from "../files/tool.js";
import { block, originOf } from "./blocks.js";
import { instructionsOf } from "./instructions.js";

const DEFAULT_TURNS = 20;

const alwaysForks = (skill: CatalogSkill): boolean => skillDialect(skill.origin).alwaysForks;

export const isFork = (skill: CatalogSkill): boolean => skill.context === "fork" || alwaysForks(skill);

/** Runs a skill in a sub-agent, and gives its answer. */
export async function runFork(
  skill: CatalogSkill,
  args: string,
  session: ResourceContext,
  turn: number | undefined,
  signal?: AbortSignal,
): Promise<string> {
  const { runner, depth = 0, maxDepth = 3, report } = session;
  const { name, path } = skill;
  if (!runner) {
    throw new SaddleryError(
      "runner-missing",
      `The skill "${name}" runs in a sub-agent, and this host cannot start one. Give the session a runner.`,
    );
  }
  if (depth >= maxDepth) {
    throw new SaddleryError(
      "fork-too-deep",
      `The skill "${name}" would pass the limit of ${maxDepth} nested sub-agents. Do the work here instead.`,
    );
  }
  const instructions = await instructionsOf(skill, args, session, signal);
  // Record the skill as loaded, so that its guards reach the sub-agent through the parent's registry or saved
  // state.
  session.remote.hold(skill, turn);
  const { model, allowedTools, disallowedTools, maxTurns } = subagentType(withLocatedRules(skill, session));
  // In a dialect where all skills fork, the skill is the sub-agent's system prompt. Otherwise it is the task.
  const prompts = alwaysForks(skill)
    ? { systemPrompt: instructions, task: args || "Carry out your instructions." }
    : { task: instructions };
  const note =
    allowedTools && !skill.allowedTools
      ? `The skill "${name}" has no allowed-tools, so its sub-agent had no tools.`
      : undefined;
  if (note) report({ code: "skill-no-tools", severity: "warning", path, message: note });
  signal?.throwIfAborted();
  // A sub-agent that has tools at all can read the files that its instructions name.
  const readsFiles = allowedTools?.length && needsFileTool(skill, session);
  const request = {
    name,
    ...prompts,
    model,
    allowedTools: readsFiles ? [...allowedTools, `${FILE_TOOL}(${name})`] : allowedTools,
    disallowedTools,
    ...(skill.mcpServers && { servers: skill.mcpServers }),
    maxTurns: skill.effort ? maxTurns : DEFAULT_TURNS,
    depth: depth + 1,
    signal,
  };
  const { text } = await abortable(runner.run(request), signal);
  return block("skill_result", { name, ...originOf(skill) }, text) + (note ? `\n${note}` : "");
}
