// The skills in a report: the token cost of each, and anything that keeps the model from loading it.
import { estimateTokens } from "@saddlery/contracts/tokens";
import type { CatalogSkill } from "@saddlery/skills-core";
import { skillPolicyOf } from "../sessions/conversation.js";
import { PROMPT_PARTS } from "../sessions/prompt.js";
import type { Shared } from "../shared.js";
import { skillToolName } from "../skills/policy.js";
import type { Host } from "../types.js";
import type { Trial } from "./trial.js";
import type { LeftOut, ReportedServer, ReportedSkill } from "./types.js";

/** Maps each skill's name to the tokens of its line in the listing that the model actually receives. */
function listingCosts({ conversation, listed, prompt }: Trial, toolName: string): Map<string, number> {
  const names = new Set(conversation.catalog.skillNames());
  const texts = [
    listed.find(({ name }) => name === toolName)?.description,
    prompt.sections.find(({ path }) => path === PROMPT_PARTS.skills)?.text,
  ];
  const costs = new Map<string, number>();
  for (const line of texts.join("\n").split("\n")) {
    // A line is "- name", followed by a server, a hint or a description. A name may itself contain the separators, so
    // try each split point against the known names.
    const heads = [...line.matchAll(/: | \(| \[|$/g)].map(({ index }) => line.slice("- ".length, index));
    const name = line.startsWith("- ") ? heads.find((head) => names.has(head)) : undefined;
    if (name !== undefined) costs.set(name, (costs.get(name) ?? 0) + estimateTokens(line));
  }
  return costs;
}

function missingServers(
  { mcpServers = [] }: CatalogSkill,
  servers: ReportedServer[],
  trial: Trial,
): string[] {
  const { servers: ofRole } = trial.conversation.plan.configuration;
  const faultOf = (name: string): string | undefined => {
    const server = servers.find((item) => item.name === name);
    if (server?.obstacle) return server.obstacle;
    const isInPool = trial.statuses.some((status) => status.name === name);
    if (!isInPool) return `is not configured. Add it with "saddlery mcp add ${name}"`;
    return ofRole && !ofRole.includes(name) ? "the role does not have" : undefined;
  };
  return mcpServers.flatMap((name) => {
    const fault = faultOf(name);
    return fault ? `it needs the MCP server "${name}", which ${fault}` : [];
  });
}

export async function reportSkills(
  shared: Shared,
  trial: Trial,
  servers: ReportedServer[],
): Promise<ReportedSkill[]> {
  const { host, options } = shared;
  const { plan, catalog, skills } = trial.conversation;
  const toolName = skillToolName(options, host.settings());
  const policy = skillPolicyOf(shared, plan)();
  const isInPrompt = options.offerSkills === "prompt";
  const canLoad = isInPrompt || trial.available.some(({ name }) => name === toolName);
  const listing = isInPrompt ? skills.promptSection() : skills.listing();
  const [omitted, shortened] = [new Set(listing.omitted), new Set(listing.shortened)];
  const costs = listingCosts(trial, toolName);

  async function usabilityOf(skill: CatalogSkill): Promise<Pick<ReportedSkill, "obstacles" | "hindrances">> {
    const { name, override, disableModelInvocation, remote } = skill;
    const names = [name, ...(remote?.names ?? [])];
    const verdicts = await Promise.all(names.map((item) => policy?.check(toolName, { name: item })));
    const reasonTo = (decision: string): string | undefined =>
      verdicts.find((verdict) => verdict?.decision === decision)?.reason;
    const setBy = override?.state === "user-only" ? override.setBy : "disable-model-invocation";
    const obstacles = clauses(
      disableModelInvocation && `only the user can invoke it (${setBy})`,
      reasonTo("deny"),
      ...missingServers(skill, servers, trial),
    );
    if (obstacles.length === 0 && !canLoad) obstacles.push(`the agent does not have the tool "${toolName}"`);
    if (obstacles.length > 0) return { obstacles, hindrances: [] };
    const hindrances = clauses(
      reasonTo("ask"),
      override?.state === "name-only" && `it is listed without its description (${override.setBy})`,
      omitted.has(name) && "the listing has no room for it, so only a search finds it",
      shortened.has(name) && "its description is cut short to fit the listing",
    );
    return { obstacles, hindrances };
  }

  const reportSkill = async (skill: CatalogSkill): Promise<ReportedSkill> => {
    const { name, description, path, origin, remote } = skill;
    return {
      ...{ name, description, path, origin },
      remote: remote && { server: remote.server, uri: remote.uri, version: remote.version },
      tokens: costs.get(name) ?? 0,
      ...(await usabilityOf(skill)),
    };
  };
  return Promise.all(catalog.list().map(reportSkill));
}

function clauses(...candidates: (string | false | undefined)[]): string[] {
  return candidates.filter((clause) => typeof clause === "string");
}

export function skillsLeftOut({ catalog }: Host, trial: Trial, skills: ReportedSkill[]): LeftOut[] {
  const had = new Set(skills.map(({ name }) => name));
  const leftOut = ({ name, path }: { name: string; path?: string }, reason: string): LeftOut => {
    return { kind: "skill", name, path, reason };
  };
  const whyWithheld = trial.conversation.plan.configuration.role
    ? "the role does not have it"
    : "the agent is not offered it";
  const shadowedBy = (winner: CatalogSkill): LeftOut[] =>
    catalog
      .shadowed(winner.name)
      .map((loser) => leftOut(loser, `it is shadowed by ${winner.path ?? winner.origin.source}`));
  return [
    ...skills.flatMap((skill) =>
      skill.obstacles.length > 0 ? leftOut(skill, skill.obstacles.join("; ")) : [],
    ),
    ...catalog.list().flatMap((skill) => (had.has(skill.name) ? [] : leftOut(skill, whyWithheld))),
    ...catalog.list().flatMap(shadowedBy),
    ...catalog.refused.map((skill) => leftOut(skill, skill.reason)),
  ];
}
