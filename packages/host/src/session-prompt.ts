// What a session tells the model: its system prompt, and the values that templates may use.
import type { AssembledPrompt, Instruction, Prompt } from "@saddlery/agents-md";
import type { Diagnostic, TemplateContext } from "@saddlery/contracts";
import { loadProjectVars } from "@saddlery/roles";
import type { Catalog } from "@saddlery/skills-core";
import type { GatedServers, SkillSession } from "@saddlery/skills-session";
import type { Registry } from "@saddlery/tool-registry";
import type { Plan } from "./configure.js";
import type { Shared } from "./shared.js";

/** The parts of an open session. */
export interface SessionParts {
  plan: Plan;
  prompt: AssembledPrompt;
  catalog: Catalog;
  servers: GatedServers;
  skills: SkillSession;
  registry: Registry;
}

export async function templateContextOf(
  { host, options }: Shared,
  parts: SessionParts,
): Promise<TemplateContext> {
  const { plan, catalog, servers, skills, registry } = parts;
  const { role, model = "" } = plan.configuration;
  const tools = await registry.list();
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
  // A role that a skill defines must point to where this session has that skill's files.
  const isOfSkill = role.path !== undefined && parts.catalog.list().some(({ path }) => path === role.path);
  const type = isOfSkill ? parts.skills.subagentTypes().find(({ name }) => name === role.name) : undefined;
  const written = (await type?.systemPrompt()) ?? role.prompt;
  if (!role.template) return { text: written, diagnostics: [] };
  return shared.renderer.render(written, await templateContextOf(shared, parts), { path: role.path });
}

/** The role, the servers and the skills are laid out like the files, so that none of them can pose as the host either. */
export async function systemPromptOf(
  shared: Shared,
  parts: SessionParts,
): Promise<Pick<Prompt, "text" | "diagnostics">> {
  const { host, options } = shared;
  const { plan, prompt, servers, skills, registry } = parts;
  const { role } = plan.configuration;
  // Listing the tools starts the servers, whose instructions are not known before.
  await registry.list();
  const ofRole = await rolePrompt(shared, parts);
  const ofServers = host.pool.view(servers.names()).instructions();
  const inRepository = (path: string, text: string): Instruction => ({ layer: "repository", path, text });
  const roleLayer = role?.scope === "project" ? "repository" : "global";
  const persona: Instruction = { layer: roleLayer, path: `your role, ${role?.name}`, text: ofRole.text };
  const mandatory = inRepository("mandatory skills", await skills.pinnedPrompt());
  const instructions = [
    persona,
    ...ofServers.map(({ server, text }) => inRepository(`the MCP server ${server}`, text)),
    inRepository("skills", options.offerSkills === "prompt" ? skills.promptSection().text : ""),
    mandatory,
  ];
  const { text, diagnostics } = prompt.withInstructions(instructions, {
    maxBytes: options.maxPromptBytes,
    isEssential: (instruction) => instruction === persona || instruction === mandatory,
  });
  return { text, diagnostics: [...ofRole.diagnostics, ...diagnostics] };
}
