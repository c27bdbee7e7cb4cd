// A session's tools: the host's, the skill tools and the servers', within the limits of its role or parent.
import type { Diagnostic, ToolSource } from "@saddlery/contracts";
import type { Catalog } from "@saddlery/skills-core";
import type { SkillSession } from "@saddlery/skills-session";
import { createRegistry, type Middleware, type Registry } from "@saddlery/tool-registry";
import type { Shared } from "../shared.js";
import { skillToolName } from "../skills/policy.js";
import { afterServers } from "../skills/server-skills.js";
import { allowingFileTool, FILE_TOOL, followFileTool, withFileTool } from "./file-tool.js";
import type { FixedPrompt } from "./fixed-prompt.js";
import type { Plan } from "./plan.js";

/** What a session's registry is made of, besides the host's own tools. */
interface Parts {
  catalog: Catalog;
  skills: SkillSession;
  servers: ToolSource;
  /** Middleware that wraps the host's own middleware. */
  middleware: Middleware[];
  fixedPrompt?: FixedPrompt;
}

/**
 * The skill tools for `offerSkills: "prompt"`. The prompt lists skills by path, so the full set of tools is offered
 * only while some skill has no path or some server offers skills. Otherwise only `read_skill_file` is kept.
 */
function toolsForPathless(skills: SkillSession, catalog: Catalog): ToolSource {
  const pathless = (): string[] =>
    skills.promptSection().omitted.filter((name) => !catalog.get(name)?.path && !catalog.get(name)?.remote);
  return {
    name: skills.name,
    subscribe: skills.subscribe,
    async tools() {
      const tools = await skills.tools();
      const isNeeded = pathless().length > 0 || (catalog.servers?.().length ?? 0) > 0;
      return isNeeded ? tools : tools.filter(({ name }) => name === FILE_TOOL);
    },
    diagnostics: () => [
      ...skills.diagnostics().filter(({ code }) => code !== "listing-cut"),
      ...pathless().map(
        (name): Diagnostic => ({
          code: "skill-without-path",
          severity: "warning",
          message: `The skill "${name}" has no file for the prompt to name, so it is offered through the skill tool.`,
        }),
      ),
    ],
  };
}

/**
 * Creates a session's tool registry. `registry` is the restricted view that the session offers. `whole` is the
 * underlying registry, which the caller must close.
 */
export function openTools(
  { host, options }: Shared,
  plan: Plan,
  parts: Parts,
): { whole: Registry; registry: Registry } {
  const { catalog, skills, servers } = parts;
  const { registryOptions = {}, toolSources = [], middleware = [] } = options;
  const tools = [...(options.tools ?? []), ...(registryOptions.tools ?? [])];
  const offered = options.offerSkills === "prompt" ? toolsForPathless(skills, catalog) : skills;
  const { source, isFileTool } = followFileTool(afterServers(offered, servers, catalog));
  const whole = createRegistry({
    ...registryOptions,
    tools,
    workspace: options.workspace,
    sessionId: plan.id,
    consent: plan.request.consent ?? options.consent ?? registryOptions.consent,
    onElicit: plan.request.onElicit ?? registryOptions.onElicit,
    policy: host.policy,
    grants: (tool) =>
      isFileTool(tool) && !options.policy ? allowingFileTool(skills.grants()) : skills.grants(),
    middleware: [...parts.middleware, ...middleware, ...(registryOptions.middleware ?? [])],
    moreUpdates: (asked) => [
      ...(parts.fixedPrompt?.updates(asked) ?? []),
      ...(registryOptions.moreUpdates?.(asked) ?? []),
    ],
    sources: [source, ...toolSources, ...(registryOptions.sources ?? []), servers],
  });
  const toolName = skillToolName(options, host.settings());
  const isNameTaken = tools.some(({ name }) => name === FILE_TOOL);
  const registry = plan.limits.reduce(
    (outer, limit) => outer.view(isNameTaken ? limit : withFileTool(limit, toolName)),
    whole,
  );
  return { whole, registry };
}
