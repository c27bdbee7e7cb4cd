// Opens a session: makes its parts from a plan, and joins them.
import { resolve } from "node:path";
import { assemblePrompt, nestedInstructions, type PromptCache } from "@saddlery/agents-md";
import { SaddleryError, type SubagentRequest, type TemplateRenderer } from "@saddlery/contracts";
import type { InlineSkill } from "@saddlery/skills-core";
import {
  createSkillSession,
  gatedServers,
  type SkillPolicy,
  type SkillSessionOptions,
} from "@saddlery/skills-session";
import type { Middleware } from "@saddlery/tool-registry";
import { findProject } from "@saddlery/workspace";
import { type Plan, planSubagent } from "./configure.js";
import { FILE_TOOL, isAboutMissingFileTool } from "./file-tool.js";
import { type Changes, followChanges } from "./session-changes.js";
import { createNotices, type Notices } from "./session-notices.js";
import { type SessionParts, systemPromptOf, templateContextOf } from "./session-prompt.js";
import { keptOptions, type Saved, sealState } from "./session-state.js";
import { openTools } from "./session-tools.js";
import { skillToolName } from "./skill-policy.js";
import type { Host, HostOptions, Notice, Session, SessionState } from "./types.js";

/** What a host shares with its sessions. */
export interface Shared {
  host: Host;
  options: HostOptions;
  renderer: TemplateRenderer;
  /** The policy for the skills of a session whose limits deny these rules. */
  skillPolicy(denied: readonly string[]): () => SkillPolicy | undefined;
  /** Loads the skills that have appeared in the folders above an absolute path. */
  findSkillsFor(path: string): Promise<void>;
  /** The open sessions, each with the function that takes note of its parts' diagnostics. */
  sessions: Map<Session, () => void>;
  noticeKeys: WeakMap<Notice, string>;
  promptCache: PromptCache;
}

/** A session's parts, and what it keeps about them. */
interface Conversation extends SessionParts {
  notices: Notices;
  changes: Changes;
  /** By name. */
  added: Map<string, InlineSkill>;
  /** The catalog's diagnostics, as last noted. A large catalog has many, and they change only with it. */
  notedOfCatalog?: readonly Notice[];
  closeTools(): void;
}

function noteDiagnostics({ host }: Shared, conversation: Conversation): void {
  const { notices, catalog, prompt, registry } = conversation;
  if (conversation.notedOfCatalog !== catalog.diagnostics) {
    conversation.notedOfCatalog = catalog.diagnostics;
    notices.add(catalog.diagnostics);
  }
  notices.add(prompt.diagnostics);
  notices.add(host.diagnostics());
  notices.add(registry.diagnostics().filter((item) => !isAboutMissingFileTool(item)));
}

async function touchFile(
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

/** Notes the text of each skill that is loaded, inside whatever the host itself wraps an activation in. */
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

async function makeParts(shared: Shared, plan: Plan): Promise<Conversation> {
  const { host, options } = shared;
  const { workspace, invariants, promptOptions, skillOptions } = options;
  const { configuration, request } = plan;
  const { convention } = host.settings();
  const toolName = skillToolName(options, convention);

  const prompt = await assemblePrompt({
    workspace,
    invariants,
    signal: request.signal,
    cache: shared.promptCache,
    ...promptOptions,
    state: plan.saved?.prompt,
  });
  const catalog = plan.catalog.view({ allow: configuration.skills, convention });
  const changes = followChanges(host, catalog, configuration.servers);
  const servers = gatedServers({
    pool: host.pool,
    catalog,
    only: configuration.servers,
    open: plan.openServers,
  });

  // Templates and sub-agents ask about the whole conversation, but only once it has begun.
  const rendersTemplates = configuration.role ? configuration.role.template : convention !== "mew";
  const openSubagent = (asked: SubagentRequest): Promise<Session> =>
    openSession(shared, planSubagent(plan, skills, asked));
  const skills = createSkillSession({
    renderer: shared.renderer,
    templateContext: rendersTemplates ? () => templateContextOf(shared, conversation) : undefined,
    runner: options.runner?.(openSubagent),
    projectDir: findProject(workspace).root,
    unavailable: servers.unavailable,
    toolName,
    sessionId: plan.id,
    ...skillOptions,
    aroundActivation: notingBodies(changes, skillOptions?.aroundActivation),
    policy: shared.skillPolicy(plan.limits.flatMap(({ disallowedTools = [] }) => disallowedTools)),
    catalog,
    pinned: plan.pinned,
    depth: plan.depth,
    state: plan.skillState,
  });
  // Without turns no skill is ever active, so no server can wait for one.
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
  const { whole, registry } = openTools(shared, plan, { catalog, skills, servers, middleware });
  whole.subscribe(() => noteDiagnostics(shared, conversation));

  const notices = createNotices(shared.noticeKeys);
  const conversation: Conversation = {
    plan,
    prompt,
    catalog,
    servers,
    skills,
    registry,
    notices,
    changes,
    added: new Map(),
    closeTools: whole.close,
  };
  return conversation;
}

function saveState(
  { plan, added, skills, registry, prompt, changes }: Conversation,
  consent: boolean | undefined,
): SessionState {
  if (plan.depth > 0)
    throw new SaddleryError(
      "usage",
      "A sub-agent's session cannot be saved, since its limits are its parent's. Save the parent's.",
    );
  return sealState({
    id: plan.id,
    options: keptOptions(plan.request),
    added: [...added.values()],
    // The mandatory skills follow from the options and the settings, which may have changed by then.
    skills: { ...skills.saveState(), pinned: plan.skillState?.pinned ?? [] },
    tools: registry.saveState({ consent }),
    prompt: prompt.saveState(),
    fingerprints: changes.fingerprints(skills),
  });
}

function sessionOf(shared: Shared, conversation: Conversation): Session {
  const { plan, prompt, catalog, skills, registry, notices, added } = conversation;
  const note = (): void => noteDiagnostics(shared, conversation);
  const session: Session = {
    id: plan.id,
    configuration: plan.configuration,
    registry,
    skills,
    addSkill(skill) {
      catalog.addSkill(skill);
      added.set(catalog.get(skill.name)?.name ?? skill.name, { ...skill });
    },
    removeSkill(name) {
      const known = catalog.get(name)?.name ?? name;
      return catalog.removeSkill(name) && added.delete(known);
    },
    skillNames: catalog.skillNames,
    pruneHistory: skills.pruneHistory,
    instructions: () => prompt,
    async systemPrompt() {
      const { text, diagnostics } = await systemPromptOf(shared, conversation).finally(note);
      notices.add(diagnostics);
      return text;
    },
    tools: (options) => registry.list(options).finally(note),
    tool: registry.call,
    beginTurn: (input, options) => skills.beginTurn(input, options).finally(note),
    endTurn: skills.endTurn,
    onFileTouched: async (path) => (await touchFile(shared, conversation, path)).text,
    reinject: async () => [prompt.reinject().text, await skills.reinject()].filter(Boolean).join("\n\n"),
    saveState: (options) => saveState(conversation, options?.consent),
    notices() {
      note();
      return notices.all();
    },
    subscribe(onNotice) {
      note();
      return notices.subscribe(onNotice);
    },
    close() {
      shared.sessions.delete(session);
      notices.close();
      conversation.closeTools();
      catalog.close();
    },
  };
  return session;
}

async function resume(
  session: Session,
  { registry, skills, changes, notices }: Conversation,
  saved: Saved,
): Promise<void> {
  for (const skill of saved.added) session.addSkill(skill);
  // Consent names a server only by its name, which may now stand for another.
  const consent = changes.hasSameServers(saved.fingerprints) ? saved.tools.consent : [];
  registry.restoreState({ ...saved.tools, consent });
  notices.add(await changes.since(saved.fingerprints, skills));
}

export async function openSession(shared: Shared, plan: Plan): Promise<Session> {
  const conversation = await makeParts(shared, plan);
  const session = sessionOf(shared, conversation);
  const { skills, changes, notices } = conversation;
  notices.add(plan.notices);
  try {
    await skills.pinnedPrompt();
    await Promise.all(skills.active().map(changes.noteBody));
    if (plan.saved) await resume(session, conversation, plan.saved);
  } catch (error) {
    session.close();
    throw error;
  }
  shared.sessions.set(session, () => noteDiagnostics(shared, conversation));
  return session;
}
