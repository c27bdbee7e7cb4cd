// What a session tells the model: its system prompt, and the values that templates may use.
import type { AssembledPrompt, Instruction, Prompt } from "@saddlery/agents-md";
import type { Diagnostic, TemplateContext } from "@saddlery/contracts";
import { loadProjectVars } from "@saddlery/roles";
import type { Catalog } from "@saddlery/skills-core";
import type { GatedServers, SkillSession } from "@saddlery/skills-session";
import type { Registry } from "@saddlery/tool-registry";
import type { Shared } from "../shared.js";
import type { ChangingParts, FixedPrompt } from "./fixed-prompt.js";
import type { Plan } from "./plan.js";

/** The labels used instead of a path for the sections of a system prompt that do not come from a file. */
export const PROMPT_PARTS = {
  role: (name: string | undefined): string => `your role, ${name}`,
  server: (name: string): string => `the MCP server ${name}`,
  skills: "skills",
  mandatorySkills: "mandatory skills",
};

/** The parts of an open session. */
export interface SessionParts {
  plan: Plan;
  prompt: AssembledPrompt;
  catalog: Catalog;
  servers: GatedServers;
  skills: SkillSession;
  registry: Registry;
  /** Set only when `toolSearch` is a mode that keeps the tool list stable, which is any but `list`. */
  fixedPrompt?: FixedPrompt;
}

export function changingParts(
  { host, options }: Shared,
  { servers, skills }: Pick<SessionParts, "servers" | "skills">,
): ChangingParts {
  return {
    servers: host.pool.view(servers.names()).instructions(),
    skills: options.offerSkills === "prompt" ? skills.promptSection().text : "",
  };
}

export async function templateContextOf(
  { host, options }: Shared,
  parts: SessionParts,
): Promise<TemplateContext> {
  const { plan, catalog, servers, skills, registry } = parts;
  const { role, model = "" } = plan.configuration;
  const tools = await (parts.fixedPrompt ? registry.available() : registry.list());
  const statuses = host.pool.view(servers.names()).status();
  return {
    personaName: role?.name,
    providerId: model.includes("/") ? model.split("/")[0] : "",
    modelId: model.slice(model.indexOf("/") + 1),
    sessionId: plan.id,
    cwd: options.workspace.cwd,
    tools: tools.map(({ name }) => name),
    deniedTools: role?.disallowedTools,
    skills: catalog.skillNames(),
    mcpServers: statuses.filter(({ error }) => !error).map(({ name }) => name),
    availableSubagents: skills.subagentTypes().map(({ name, description }) => ({ name, description })),
    projectVars: await loadProjectVars(options.workspace),
    ...options.templateContext,
  };
}

async function rolePrompt(
  shared: Shared,
  parts: SessionParts,
): Promise<{ text: string; diagnostics: Diagnostic[] }> {
  const { role } = parts.plan.configuration;
  if (!role?.prompt) return { text: "", diagnostics: [] };
  // For a role defined by a skill, take the prompt from this session's skills, so that it points to where this session
  // has the skill's files.
  const isOfSkill = role.path !== undefined && parts.catalog.list().some(({ path }) => path === role.path);
  const type = isOfSkill ? parts.skills.subagentTypes().find(({ name }) => name === role.name) : undefined;
  const written = (await type?.systemPrompt()) ?? role.prompt;
  if (!role.template) return { text: written, diagnostics: [] };
  const diagnostics: Diagnostic[] = [];
  const render = async (): Promise<string> => {
    const context = await templateContextOf(shared, parts);
    const rendered = await shared.renderer.render(written, context, { path: role.path });
    diagnostics.push(...rendered.diagnostics);
    return rendered.text;
  };
  const text = await (parts.fixedPrompt?.role(written, render) ?? render());
  return { text, diagnostics };
}

/**
 * Builds a session's system prompt. The text from the role, the servers and the skills is framed like an instruction
 * file, so that it cannot impersonate the host any more than a file can.
 */
export async function systemPromptOf(shared: Shared, parts: SessionParts): Promise<Omit<Prompt, "files">> {
  const { options } = shared;
  const { plan, prompt, skills, registry, fixedPrompt } = parts;
  const { role } = plan.configuration;
  // List the tools first. That starts the servers, and their instructions are unknown until they have started.
  await registry.available();
  const ofRole = await rolePrompt(shared, parts);
  const changing = fixedPrompt?.parts() ?? changingParts(shared, parts);
  const inRepository = (path: string, text: string): Instruction => ({ layer: "repository", path, text });
  const roleLayer = role?.scope === "project" ? "repository" : "global";
  const persona: Instruction = { layer: roleLayer, path: PROMPT_PARTS.role(role?.name), text: ofRole.text };
  const mandatory = inRepository(PROMPT_PARTS.mandatorySkills, await skills.pinnedPrompt());
  const instructions = [
    persona,
    ...changing.servers.map(({ server, text }) => inRepository(PROMPT_PARTS.server(server), text)),
    inRepository(PROMPT_PARTS.skills, changing.skills),
    mandatory,
  ];
  const { text, sections, diagnostics } = prompt.withInstructions(instructions, {
    maxBytes: options.maxPromptBytes,
    isEssential: (instruction) => instruction === persona || instruction === mandatory,
  });
  return { text, sections, diagnostics: [...ofRole.diagnostics, ...diagnostics] };
}
