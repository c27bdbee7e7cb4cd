// The public `Session` object: opening, saving, resuming and closing.

import { SaddleryError } from "@saddlery/contracts";
import type { Shared } from "../shared.js";
import type { Notice, Session, SessionState } from "../types.js";
import {
  type Conversation,
  closeConversation,
  makeParts,
  noteDiagnostics,
  touchFile,
} from "./conversation.js";
import type { Plan } from "./plan.js";
import { systemPromptOf } from "./prompt.js";
import { copyOf, keptOptions, type Saved, sealState } from "./state.js";

function saveState(
  { plan, added, skills, registry, prompt, fixedPrompt, changes }: Conversation,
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
    limits: plan.limits,
    added: [...added.values()],
    // Do not save the current mandatory skills. They are derived again on resume, from options and settings that may
    // have changed.
    skills: { ...skills.saveState(), pinned: plan.skillState?.pinned ?? [] },
    tools: registry.saveState({ consent }),
    prompt: prompt.saveState(),
    fixedPrompt: fixedPrompt?.saveState(),
    fingerprints: changes.fingerprints(skills),
  });
}

function sessionOf(shared: Shared, conversation: Conversation): Session {
  const { plan, prompt, catalog, skills, registry, notices, added } = conversation;
  const note = (): void => noteDiagnostics(shared, conversation);
  const currentNotices = (): Notice[] => {
    note();
    return notices.all();
  };
  const session: Session = {
    id: plan.id,
    configuration: plan.configuration,
    registry,
    skills,
    addSkill(skill) {
      catalog.addSkill(skill);
      added.set(catalog.get(skill.name)?.name ?? skill.name, copyOf(skill));
    },
    removeSkill(name) {
      const known = catalog.get(name)?.name ?? name;
      const isRemoved = catalog.removeSkill(name);
      if (!isRemoved) return false;
      return added.delete(known);
    },
    skillNames: catalog.skillNames,
    pruneHistory: skills.pruneHistory,
    instructions: () => prompt,
    serverInstructions: () => shared.host.pool.view(conversation.servers.names()).instructions(),
    async systemPrompt() {
      const { text, diagnostics } = await systemPromptOf(shared, conversation).finally(note);
      notices.add(diagnostics);
      return text;
    },
    tools: (options) => registry.list(options).finally(note),
    tool: registry.call,
    async beginTurn(input, options) {
      const turn = await skills.beginTurn(input, options).finally(note);
      // Fetch the updates last, since a skill that the user has just invoked may add a server.
      const updates = await registry.updates(options);
      return updates === "" ? turn : { ...turn, text: `${turn.text}\n\n${updates}` };
    },
    endTurn: skills.endTurn,
    onFileTouched: async (path) => (await touchFile(shared, conversation, path)).text,
    async reinject(options) {
      const nested = prompt.reinject(options);
      notices.add(nested.diagnostics);
      const ofSkills = await skills.reinject(options);
      const updates = options?.messages ? "" : await registry.updates({ again: true });
      return [nested.text, ofSkills, updates].filter(Boolean).join("\n\n");
    },
    saveState: (options) => saveState(conversation, options?.consent),
    diagnostics: currentNotices,
    notices: currentNotices,
    subscribe(onNotice) {
      note();
      return notices.subscribe(onNotice);
    },
    close() {
      shared.sessions.delete(session);
      closeConversation(conversation);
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
  // Saved consent refers to servers by name. Drop it if the servers have changed, since a name may now mean another
  // program.
  const consent = changes.hasSameServers(saved.fingerprints) ? saved.tools.consent : [];
  registry.restoreState({ ...saved.tools, consent });
  notices.add(await changes.since(saved.fingerprints, skills));
}

export async function openSession(shared: Shared, plan: Plan): Promise<Session> {
  const conversation = await makeParts(shared, plan, (child) => openSession(shared, child));
  const session = sessionOf(shared, conversation);
  const { catalog, skills, changes, notices } = conversation;
  notices.add(plan.notices);
  try {
    await skills.pinnedPrompt();
    // Record only the mandatory skills here. `resume` records a saved state's active skills after it has restored the
    // added skills, which may shadow them.
    await Promise.all(plan.pinned.flatMap((name) => catalog.get(name) ?? []).map(changes.noteBody));
    if (plan.saved) await resume(session, conversation, plan.saved);
  } catch (error) {
    session.close();
    throw error;
  }
  shared.sessions.set(session, () => noteDiagnostics(shared, conversation));
  if (shared.isClosed()) session.close();
  return session;
}
