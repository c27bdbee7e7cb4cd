import { abortable, type Diagnostic, escapeAttribute, type Tool } from "@saddlery/contracts";
import { createListeners } from "@saddlery/contracts/internal";
import { type Catalog, type CatalogSkill, fillSkillFolder, subagentType } from "@saddlery/skills-core";
import { createAccess, denialOf } from "./access/access.js";
import { grantsOf } from "./access/grants.js";
import { reviewOf } from "./access/remote-review.js";
import { createRemoteSkills } from "./access/remote-skills.js";
import { activate, blockOf, withLatest } from "./activation/activate.js";
import { createActivations } from "./activation/activations.js";
import { hasInstructions, pruneBlocks } from "./activation/blocks.js";
import { isFork } from "./activation/fork.js";
import { bodyOf, subagentPromptOf } from "./activation/instructions.js";
import { mayInvoke, parseCommand } from "./activation/lookup.js";
import { openAndActivate, openSkill } from "./activation/opening.js";
import { blockAgain } from "./activation/reinject.js";
import { createFileCopies } from "./files/copies.js";
import { needsFileTool, type ResourceContext, withLocatedRules } from "./files/resources.js";
import { checkFileLimits, fileTool } from "./files/tool.js";
import { type SessionSkills, trackSessionSkills } from "./listing/session-skills.js";
import { listingDiagnostics } from "./listing/visible-skills.js";
import { checkState } from "./state.js";
import { SEARCH_TOOL, searchTool, skillTool } from "./tools.js";
import type { ActivateOptions, Activation, SkillSession, SkillSessionOptions } from "./types.js";

function existing(catalog: Catalog, names: string[]): CatalogSkill[] {
  return [...new Set(names.flatMap((name) => catalog.get(name) ?? []))];
}

/** Whether the skill tool is read-only: it is, unless it can copy files or run a sub-agent, which needs a runner. */
function onlyReads(skills: readonly CatalogSkill[], { runner, fileWriter }: SkillSessionOptions): boolean {
  const mayFork = (skill: CatalogSkill): boolean =>
    isFork(skill) || skill.remote?.requests.context === "fork";
  return !fileWriter && !(runner && skills.some(mayFork));
}

function toolsOf(
  { skills, permitted, servers }: SessionSkills,
  session: SkillSession,
  context: ResourceContext,
): Tool[] {
  const { catalog, toolName = "skill" } = context;
  const loaders =
    skills.length + servers.length > 0
      ? [skillTool(toolName, session, catalog, onlyReads(skills, context)), searchTool(toolName, session)]
      : [];
  const hasFiles = servers.length > 0 || permitted.some((skill) => needsFileTool(skill, context));
  return hasFiles ? [...loaders, fileTool(session, context)] : loaders;
}

/** Creates the skill session of one conversation. It holds no resources, so it needs no closing. */
export function createSkillSession(options: SkillSessionOptions): SkillSession {
  const { catalog, toolName = "skill", state } = options;
  checkState(state);
  checkFileLimits(options);
  const pinnedNames = [...new Set([...(options.pinned ?? []), ...(state?.pinned ?? [])])];
  const reported = new Map<string, Diagnostic>();
  const access = createAccess(options);
  const copies = options.fileWriter && createFileCopies(options.fileWriter, access);
  const report = (item: Diagnostic): void => void reported.set(JSON.stringify(item), item);
  const remote = createRemoteSkills(options, report);
  const preparation: ResourceContext = { ...options, access, remote, copies, report };
  let turn = state?.turn ?? 1;
  const activeListeners = createListeners();
  let activations = createActivations(activeListeners.notify, state?.active);
  let isTurnOpen = activations.all().length > 0;
  /**
   * Each active skill as it was at activation, so that its tool restrictions still apply if its file changes or is
   * deleted.
   */
  let activated: Map<string, CatalogSkill> | undefined;
  let pinnedText: string | undefined;
  let offered: { visible: SessionSkills; tools: Tool[] } | undefined;

  const activeNames = (): string[] => [...pinnedNames, ...activations.all().map(({ name }) => name)];
  const current = trackSessionSkills(options, access, pinnedNames);
  /**
   * Finds a skill for reading its files. An active skill is opened with the host's rights, since it was already
   * allowed, perhaps only for the user or the host. A server's skill uses the entry that it was loaded with.
   */
  async function openForFiles(name: string, { by, signal }: ActivateOptions): Promise<CatalogSkill> {
    const known = catalog.get(name);
    const isActive = known !== undefined && session.active().includes(known);
    const skill = await openSkill(preparation, name, { by: isActive ? "host" : by, signal });
    return (skill.remote && remote.asLoaded(skill)) ?? skill;
  }

  const loadPinned = async (): Promise<string> => {
    const opened = await Promise.all(pinnedNames.map((name) => openSkill(preparation, name)));
    const skills = new Map(opened.map((skill) => [skill.name, skill]));
    const blocks = [...skills.values()].map((skill) =>
      withLatest(catalog, skill, (latest) => blockOf(latest, "", preparation, { tag: "mandatory_skill" })),
    );
    return (await Promise.all(blocks)).join("\n\n");
  };

  function activateNow(skill: CatalogSkill, how: ActivateOptions): Promise<Activation> {
    const isPinned = existing(catalog, pinnedNames).some(({ name }) => name === skill.name);
    activated ??= new Map();
    activated.set(skill.name, skill);
    return activate(skill, how, preparation, { turn, activations, isPinned });
  }

  /**
   * Returns a skill as it counts for permissions. For a server's skill, that is the loaded version, not a later one.
   */
  const asInEffect = (skill: CatalogSkill): CatalogSkill =>
    skill.remote ? remote.asApproved(remote.asLoaded(skill) ?? skill) : skill;

  const session: SkillSession = {
    name: "skills",
    async tools() {
      await access.screen(catalog.list());
      await remote.reviewApprovals();
      const visible = current();
      if (offered?.visible !== visible) offered = { visible, tools: toolsOf(visible, session, preparation) };
      return offered.tools;
    },
    subscribe: catalog.subscribe,
    diagnostics: () => [
      ...listingDiagnostics(session.listing()),
      ...existing(catalog, [...access.denied()]).map(denialOf),
      ...reported.values(),
    ],
    listing: (limits) => current().listing(limits?.maxTokens),
    promptSection: () => current().promptSection(),
    async search(query, searchOptions) {
      await access.screen(catalog.list());
      return current().search(query, { ...searchOptions, onDiagnostic: preparation.report });
    },
    commands: () => current().permitted.filter((skill) => mayInvoke(skill, "user")),
    subagentTypes: () =>
      current()
        .permitted.filter(({ agent }) => agent && agent !== "false")
        .map((skill) => ({
          ...subagentType(withLocatedRules(skill, preparation)),
          systemPrompt: () => subagentPromptOf(skill, preparation),
        })),
    active: () => existing(catalog, activeNames()).filter(({ name }) => !access.denied().has(name)),
    subscribeToActive: (onChange) => activeListeners.add(() => onChange()),
    grants() {
      const missing = activations.all().filter(({ name }) => !catalog.get(name));
      const denied = existing(catalog, activeNames()).filter(({ name }) => access.denied().has(name));
      const gone = [...denied, ...missing.map(({ name }) => activated?.get(name))];
      const grants = grantsOf(session.active().map(asInEffect), gone, preparation, [toolName, SEARCH_TOOL]);
      const review = reviewOf(preparation);
      return review ? { ...grants, review } : grants;
    },
    saveState: () => ({
      version: 1,
      turn,
      active: structuredClone(activations.delivered()),
      pinned: [...pinnedNames],
      ...(remote.held().length > 0 && { remote: remote.held() }),
    }),

    // Loaded once, so that the system prompt stays the same from turn to turn.
    async pinnedPrompt() {
      await access.screen(catalog.list());
      pinnedText ??= await loadPinned();
      await remote.reviewApprovals();
      return pinnedText;
    },

    async activate(requested, how = {}) {
      how.signal?.throwIfAborted();
      return openAndActivate(preparation, requested, how, (skill) => activateNow(skill, how));
    },

    askBeforeRemoteSkills() {
      remote.asksBeforeLoading = true;
    },

    body: async (name, how = {}) =>
      withLatest(catalog, await openSkill(preparation, name, how), (skill) => bodyOf(skill, how.signal)),
    files: async (name, { by = "host", signal, onGap } = {}) =>
      access.filesOf(await openForFiles(name, { by, signal }), by, { signal, onGap }),
    async readFile(name, path, { by = "host", signal, maxBytes } = {}) {
      const skill = await openForFiles(name, { by, signal });
      const filled = fillSkillFolder(skill, path);
      return access.readFile(skill, copies?.relativePath(skill, filled) ?? filled, by, { signal, maxBytes });
    },

    async beginTurn(input, { signal } = {}) {
      await abortable(session.pinnedPrompt(), signal);
      if (isTurnOpen) session.endTurn();
      isTurnOpen = true;
      const command = await parseCommand(catalog, input, signal);
      if (!command) return { text: input };
      const activation = await session.activate(command.name, { args: command.args, by: "user", signal });
      return { text: `${activation.text}\n\n${input}`, activation };
    },

    endTurn() {
      turn++;
      activations = createActivations(activeListeners.notify);
      isTurnOpen = false;
      activeListeners.notify();
    },

    pruneHistory<Message>(messages: readonly Message[]) {
      const isCurrent = (name: string, itsTurn: number): boolean =>
        itsTurn === turn && activations.all().some((item) => escapeAttribute(item.name) === name);
      const pruned = messages.map((message) => pruneBlocks(message, isCurrent) as Message);
      remote.release(
        (held) =>
          held.turn !== undefined && held.turn < turn && !hasInstructions(pruned, held.name, held.turn),
      );
      return pruned;
    },

    async reinject({ messages = [] } = {}) {
      await access.screen(catalog.list());
      const blocks = activations
        .all()
        .filter(({ name }) => !access.denied().has(name) && !hasInstructions(messages, name, turn))
        .map((record) => blockAgain(record, turn, preparation));
      return (await Promise.all(blocks)).filter(Boolean).join("\n\n");
    },
  };
  return session;
}
