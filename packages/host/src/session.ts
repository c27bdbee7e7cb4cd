import { resolve } from "node:path";
import { assemblePrompt, type Instruction, renderPrompt } from "@saddlery/agents-md";
import {
  callSafely,
  type Diagnostic,
  type SubagentRequest,
  type TemplateContext,
  type TemplateRenderer,
  type ToolSource,
} from "@saddlery/contracts";
import { loadProjectVars } from "@saddlery/roles";
import type { Catalog } from "@saddlery/skills-core";
import { createSkillSession, type SkillPolicy, type SkillSession } from "@saddlery/skills-session";
import { createRegistry, type Middleware, type Registry } from "@saddlery/tool-registry";
import { findProject } from "@saddlery/workspace";
import type { Plan } from "./configure.js";
import {
  allowingFileTool,
  FILE_TOOL,
  followFileTool,
  isAboutMissingFileTool,
  withFileTool,
} from "./file-tool.js";
import { sessionServers } from "./session-servers.js";
import { skillToolName } from "./skill-policy.js";
import type { Host, HostOptions, Notice, Session } from "./types.js";

/** What a host shares with its sessions. */
export interface Shared {
  host: Host;
  options: HostOptions;
  renderer: TemplateRenderer;
  /** The policy for the skills of a session whose limits deny these rules. */
  skillPolicy(denied: readonly string[]): () => SkillPolicy | undefined;
  /** Loads the skills that have appeared in the folders above an absolute path. */
  findSkillsFor(path: string): Promise<void>;
  /** The open sessions, each with the function that brings it up to date. */
  sessions: Map<Session, () => void>;
}

/** A skill without a path cannot be read from a list of paths, so the skill tools are offered while there is one. */
function toolsForPathless(skills: SkillSession, catalog: Catalog): ToolSource {
  const pathless = (): string[] => skills.promptSection().omitted.filter((name) => !catalog.get(name)?.path);
  return {
    name: skills.name,
    subscribe: skills.subscribe,
    async tools() {
      const tools = await skills.tools();
      return pathless().length > 0 ? tools : tools.filter(({ name }) => name === FILE_TOOL);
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

export async function openSession(shared: Shared, plan: Plan): Promise<Session> {
  const { host, options, renderer, sessions } = shared;
  const { workspace, invariants } = options;
  const { configuration, pinned, limits, depth } = plan;
  const { role, model = "" } = configuration;
  const prompt = await assemblePrompt({ workspace, invariants, ...options.promptOptions });
  const catalog = host.catalog.view({ allow: configuration.skills, convention: host.settings().convention });
  // Without turns no skill is ever active, so all count as such.
  const servers = sessionServers(host.pool, catalog, configuration.servers, () =>
    options.skillOptions?.stateless ? [...catalog.list()] : skills.active(),
  );
  const notices = new Map<string, Notice>();
  const listeners = new Set<(notice: Notice) => void>();
  const sessionId = crypto.randomUUID();
  const isInPrompt = options.offerSkills === "prompt";
  const toolName = skillToolName(options, host.settings().convention);
  let reportedOfCatalog: readonly Diagnostic[] | undefined;

  function report(items: readonly Notice[]): void {
    for (const notice of items) {
      const key = [notice.code, notice.path, notice.message].join("\n");
      if (notices.has(key)) continue;
      notices.set(key, notice);
      for (const listener of listeners) callSafely(() => listener(notice));
    }
  }
  function sync(): void {
    servers.sync();
    // A large catalog has many diagnostics, and they change only with the catalog.
    if (reportedOfCatalog !== catalog.diagnostics) {
      reportedOfCatalog = catalog.diagnostics;
      report(reportedOfCatalog);
    }
    const ofTools = registry.diagnostics().filter((item) => !isAboutMissingFileTool(item));
    report([...prompt.diagnostics, ...host.diagnostics(), ...ofTools]);
  }
  const synced = <T>(work: Promise<T>): Promise<T> => work.finally(sync);

  const templateContext = async (): Promise<TemplateContext> => ({
    personaName: role?.name,
    providerId: model.includes("/") ? model.split("/")[0] : "",
    modelId: model.slice(model.indexOf("/") + 1),
    sessionId,
    cwd: workspace.cwd,
    tools: (await registry.list()).map(({ name }) => name),
    deniedTools: role?.disallowedTools,
    skills: catalog.skillNames(),
    mcpServers: servers
      .view()
      .status()
      .flatMap(({ name, error }) => (error ? [] : name)),
    availableSubagents: skills.subagentTypes().map(({ name, description }) => ({ name, description })),
    projectVars: await loadProjectVars(workspace),
    ...options.templateContext,
  });
  const openChild = (request: SubagentRequest): Promise<Session> => {
    const { only, deny } = skills.grants();
    return openSession(shared, {
      configuration: {
        ...configuration,
        role: role && { ...role, prompt: undefined },
        model: request.model ?? configuration.model,
      },
      limits: [...limits, { allowedTools: only, disallowedTools: deny }, request],
      pinned: [],
      notices: [],
      depth: request.depth,
    });
  };
  const skills: SkillSession = createSkillSession({
    renderer,
    templateContext: (role ? role.template : host.settings().convention !== "mew")
      ? templateContext
      : undefined,
    runner: options.runner?.(openChild),
    projectDir: findProject(workspace).root,
    unavailable: servers.unavailable,
    toolName,
    sessionId,
    ...options.skillOptions,
    policy: shared.skillPolicy(limits.flatMap(({ disallowedTools = [] }) => disallowedTools)),
    catalog,
    pinned,
    depth,
  });

  const skillTools = [toolName, "search_skills", FILE_TOOL];
  const follow: Middleware = ({ tool }, next) => {
    if (tool.origin) return next();
    if (skillTools.includes(tool.name)) return synced(next());
    // A host's own tool may activate a skill, and so change the servers. It need not pay for more than that.
    return next().finally(servers.sync);
  };
  const { tools, consent, middleware = [], toolSources = [] } = options;
  const { source, isFileTool } = followFileTool(isInPrompt ? toolsForPathless(skills, catalog) : skills);
  const whole = createRegistry({
    tools,
    consent,
    workspace,
    policy: host.policy,
    grants: (tool) =>
      isFileTool(tool) && !options.policy ? allowingFileTool(skills.grants()) : skills.grants(),
    middleware: [follow, ...middleware],
    sources: [source, ...toolSources, servers.source],
  });
  const isNameTaken = tools?.some(({ name }) => name === FILE_TOOL);
  const registry: Registry = limits.reduce(
    (outer, limit) => outer.view(isNameTaken ? limit : withFileTool(limit, toolName)),
    whole,
  );

  async function rolePrompt(): Promise<Instruction[]> {
    if (!role?.prompt) return [];
    // A role that a skill defines must point to where this session has that skill's files.
    const isOfSkill = role.path !== undefined && catalog.list().some(({ path }) => path === role.path);
    const type = isOfSkill ? skills.subagentTypes().find(({ name }) => name === role.name) : undefined;
    const written = (await type?.systemPrompt()) ?? role.prompt;
    const { text, diagnostics } = role.template
      ? await renderer.render(written, await templateContext(), { path: role.path })
      : { text: written, diagnostics: [] };
    report(diagnostics);
    return [
      { layer: role.scope === "project" ? "repository" : "global", path: `your role, ${role.name}`, text },
    ];
  }
  async function systemPrompt(): Promise<string> {
    await registry.list();
    const instructions: Instruction[] = [
      ...(await rolePrompt()),
      ...servers
        .view()
        .instructions()
        .map(
          ({ server, text }): Instruction => ({
            layer: "repository",
            path: `the MCP server ${server}`,
            text,
          }),
        ),
      { layer: "repository", path: "skills", text: isInPrompt ? skills.promptSection().text : "" },
      { layer: "repository", path: "mandatory skills", text: await skills.pinnedPrompt() },
    ];
    // Rendered like the files, so that none of these can pose as the host either.
    const { sections } = renderPrompt({
      instructions,
      maxBytes: Number.POSITIVE_INFINITY,
      precedence: options.promptOptions?.precedence,
    });
    return [...prompt.sections, ...sections.slice(prompt.text ? 1 : 0)].map(({ text }) => text).join("\n\n");
  }

  const session: Session = {
    configuration,
    registry,
    skills,
    addSkill: catalog.addSkill,
    removeSkill: catalog.removeSkill,
    skillNames: catalog.skillNames,
    pruneHistory: skills.pruneHistory,
    instructions: () => prompt,
    systemPrompt: () => synced(systemPrompt()),
    tools: (listOptions) => synced(registry.list(listOptions)),
    tool: registry.call,
    beginTurn: (input, turnOptions) => synced(skills.beginTurn(input, turnOptions)),
    endTurn() {
      skills.endTurn();
      sync();
    },
    async onFileTouched(path) {
      const [{ text, diagnostics }] = await Promise.all([
        prompt.onFileTouched(path),
        shared.findSkillsFor(resolve(workspace.cwd, path)),
      ]);
      report(diagnostics);
      return text;
    },
    notices() {
      sync();
      return [...notices.values()];
    },
    subscribe(onNotice) {
      for (const notice of session.notices()) callSafely(() => onNotice(notice));
      listeners.add(onNotice);
      return () => listeners.delete(onNotice);
    },
    close() {
      sessions.delete(session);
      listeners.clear();
      whole.close();
      catalog.close();
    },
  };
  try {
    await skills.pinnedPrompt();
  } catch (error) {
    session.close();
    throw error;
  }
  sessions.set(session, sync);
  whole.subscribe(sync);
  report(plan.notices);
  servers.sync();
  return session;
}
