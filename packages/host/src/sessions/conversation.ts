// Builds a session's components from a plan, and connects them.

import { resolve } from "node:path";
import { assemblePrompt, nestedInstructions } from "@saddlery/agents-md";
import type { SubagentRequest } from "@saddlery/contracts";
import { diagnosticsOf } from "@saddlery/contracts";
import type { CatalogViewOptions, InlineSkill } from "@saddlery/skills-core";
import { createSkillSession, gatedServers, type SkillSessionOptions } from "@saddlery/skills-session";
import type { Middleware } from "@saddlery/tool-registry";
import { findProject } from "@saddlery/workspace";
import { conventionOf, skillsProfileOf } from "../loading/own-profiles.js";
import { pluginRuleSources } from "../loading/plugins.js";
import type { Shared } from "../shared.js";
import { skillToolName } from "../skills/policy.js";
import { isApprovedIn, serverFilterOf } from "../skills/server-skills.js";
import type { Notice, Session } from "../types.js";
import { type Changes, followChanges } from "./changes.js";
import { FILE_TOOL, isAboutMissingFileTool } from "./file-tool.js";
import { createFixedPrompt } from "./fixed-prompt.js";
import { createNotices, type Notices } from "./notices.js";
import { type Plan, planSubagent } from "./plan.js";
import { changingParts, type SessionParts, templateContextOf } from "./prompt.js";
import { openTools } from "./tools.js";

/** A session's components, and its bookkeeping about them. */
export interface Conversation extends SessionParts {
  notices: Notices;
  changes: Changes;
  /** The skills added with `addSkill`, by name. */
  added: Map<string, InlineSkill>;
  /**
   * The catalog's diagnostics when they were last recorded. Kept to skip repeated work: a large catalog has many, and
   * they change only when the catalog does.
   */
  notedOfCatalog?: readonly Notice[];
  closeTools(): void;
}

export function noteDiagnostics({ host }: Shared, conversation: Conversation): void {
  const { notices, catalog, prompt, registry } = conversation;
  if (conversation.notedOfCatalog !== diagnosticsOf(catalog)) {
    conversation.notedOfCatalog = diagnosticsOf(catalog);
    notices.add(diagnosticsOf(catalog));
  }
  notices.add(prompt.diagnostics);
  notices.add(host.diagnostics());
  notices.add(registry.diagnostics().filter((item) => !isAboutMissingFileTool(item)));
}

export function closeConversation({ notices, closeTools, catalog }: Conversation): void {
  notices.close();
  closeTools();
  catalog.close();
}

/** Returns the host's policy for skills, extended with the deny rules of the plan's role or parent session. */
export function skillPolicyOf(shared: Shared, { limits }: Plan): ReturnType<Shared["skillPolicy"]> {
  return shared.skillPolicy(limits.flatMap(({ disallowedTools = [] }) => disallowedTools));
}

export async function touchFile(
  shared: Shared,
  { prompt, notices }: Conversation,
  path: string,
): Promise<{ text: string }> {
  const [added] = await Promise.all([
    prompt.onFileTouched(path),
    shared.findSkillsFor(resolve(shared.options.workspace.cwd, path)),
  ]);
  notices.add(added.diagnostics);
  return added;
}

/**
 * Wraps the host's own `aroundActivation`, if any, so that each skill loaded inline has its text recorded. The
 * recording runs inside the host's wrapper.
 */
function notingBodies(
  changes: Changes,
  around: SkillSessionOptions["aroundActivation"],
): SkillSessionOptions["aroundActivation"] {
  return (skill, run) => {
    const runAndNote: typeof run = async () => {
      const activation = await run();
      if (activation.kind === "inline") await changes.noteBody(skill);
      return activation;
    };
    return around ? around(skill, runAndNote) : runAndNote();
  };
}

function skillFilterOf({ request, catalog, pinned }: Plan): CatalogViewOptions["filter"] {
  const filter = request.filter?.skill;
  if (!filter) return undefined;
  return (skill) => filter(skill) || pinned.some((name) => catalog.get(name) === skill);
}

/** Builds a conversation from a plan. `open` is called to open the session of a sub-agent. */
export async function makeParts(
  shared: Shared,
  plan: Plan,
  open: (plan: Plan) => Promise<Session>,
): Promise<Conversation> {
  const { host, options } = shared;
  const { workspace, invariants, promptOptions, skillOptions } = options;
  const { configuration, request } = plan;
  const convention = conventionOf(options, host.settings());
  const toolName = skillToolName(options, host.settings());

  const prompt = await assemblePrompt({
    workspace,
    invariants,
    signal: request.signal,
    cache: shared.promptCache,
    ...promptOptions,
    baseSources: [
      ...(await pluginRuleSources(host.plugins(), options)),
      ...(promptOptions?.baseSources ?? []),
    ],
    state: plan.saved?.prompt,
  });
  const catalog = plan.catalog.view({
    allow: configuration.skills,
    filter: skillFilterOf(plan),
    allowsServer: serverFilterOf(configuration.servers, request.filter?.server),
    ...(typeof convention === "object" ? { profile: convention } : { convention }),
  });
  const changes = followChanges(host, catalog, configuration.servers);
  const servers = gatedServers({
    pool: host.pool,
    catalog,
    only: configuration.servers,
    open: plan.openServers,
    filter: request.filter?.server,
  });

  // The callbacks for templates and sub-agents use `conversation` and `skills`, which are defined below. They run only
  // after the conversation has begun.
  const rendersTemplates = configuration.role
    ? configuration.role.template
    : !skillsProfileOf(options, host.settings())?.templatesNeedRole;
  const openSubagent = (asked: SubagentRequest): Promise<Session> => open(planSubagent(plan, skills, asked));
  const skills = createSkillSession({
    renderer: shared.renderer,
    templateContext: rendersTemplates ? () => templateContextOf(shared, conversation) : undefined,
    runner: options.runner?.(openSubagent),
    projectDir: findProject(workspace).root,
    unavailable: servers.unavailable,
    toolName,
    sessionId: plan.id,
    isApproved: (skill) => isApprovedIn(workspace, skill),
    ...skillOptions,
    aroundActivation: notingBodies(changes, skillOptions?.aroundActivation),
    policy: skillPolicyOf(shared, plan),
    catalog,
    pinned: plan.pinned,
    depth: plan.depth,
    state: plan.skillState,
  });
  // A stateless skill session has no turns, so no skill is ever active and no server can be gated on one.
  if (!skillOptions?.stateless) servers.follow(skills);

  const noteAfterSkillTools: Middleware = ({ tool }, next) =>
    [toolName, "search_skills", FILE_TOOL].includes(tool.name)
      ? next().finally(() => noteDiagnostics(shared, conversation))
      : next();
  const middleware = [
    noteAfterSkillTools,
    nestedInstructions(
      { onFileTouched: (path) => touchFile(shared, conversation, path) },
      options.policyOptions,
    ),
  ];
  const { toolSearch = "list" } = options.registryOptions ?? {};
  const fixedPrompt =
    toolSearch === "list"
      ? undefined
      : createFixedPrompt(() => changingParts(shared, { servers, skills }), plan.saved?.fixedPrompt);
  const { whole, registry } = openTools(shared, plan, { catalog, skills, servers, middleware, fixedPrompt });
  whole.subscribe(() => noteDiagnostics(shared, conversation));

  const notices = createNotices(shared.noticeKeys);
  const conversation: Conversation = {
    plan,
    prompt,
    catalog,
    servers,
    skills,
    registry,
    fixedPrompt,
    notices,
    changes,
    added: new Map(),
    closeTools: whole.close,
  };
  return conversation;
}
