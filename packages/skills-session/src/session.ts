import {
  type Diagnostic,
  escapeAttribute,
  SaddleryError,
  type Tool,
  type ToolGrants,
} from "@saddlery/contracts";
import { type CatalogSkill, subagentType } from "@saddlery/skills-core";
import { createAccess, denialOf } from "./access.js";
import { block, pruneBlocks } from "./blocks.js";
import { isFork, runFork } from "./fork.js";
import { instructionsOf, type Preparation } from "./instructions.js";
import { mayInvoke, parseCommand, requireSkill } from "./lookup.js";
import { createOffer, listingDiagnostics, type Offer } from "./offer.js";
import { SEARCH_TOOL, searchTool, skillTool } from "./tools.js";
import type { ActivateOptions, SkillSession, SkillSessionOptions, SkillSessionState } from "./types.js";

function checkState(state: SkillSessionState | undefined): void {
  if (
    !state ||
    (state.version === 1 &&
      Number.isInteger(state.turn) &&
      Array.isArray(state.active) &&
      Array.isArray(state.pinned))
  )
    return;
  throw new SaddleryError(
    "state-invalid",
    `This is not a version 1 state from saveState() (its version is ${state.version}). A newer one needs a newer Saddlery.`,
  );
}

/** Stacked skills add up: none narrows what another allows. */
function grantsOf(active: CatalogSkill[], options: SkillSessionOptions, ownTools: string[]): ToolGrants {
  const allow = active.flatMap((skill) => (options.preApprove?.(skill) ? (skill.allowedTools ?? []) : []));
  if (!options.enforceActiveSkillToolRestrictions) return { allow };
  const declaring = active.filter(({ allowedTools }) => allowedTools);
  return {
    allow,
    deny: active.flatMap(({ disallowedTools = [] }) => disallowedTools),
    only:
      declaring.length > 0
        ? [...ownTools, ...declaring.flatMap(({ allowedTools = [] }) => allowedTools)]
        : undefined,
  };
}

/** Starts a conversation's use of a catalog. It holds on to nothing, so it needs no closing. */
export function createSkillSession(options: SkillSessionOptions): SkillSession {
  const { catalog, toolName = "skill", state, stateless } = options;
  checkState(state);
  const pinnedNames = [...new Set([...(options.pinned ?? []), ...(state?.pinned ?? [])])];
  const reported = new Map<string, Diagnostic>();
  const access = createAccess(options);
  const preparation: Preparation = {
    ...options,
    filesOf: (skill) => access.filesOf(skill, "host"),
    report: (item) => void reported.set(JSON.stringify(item), item),
  };
  let turn = state?.turn ?? 1;
  let activated = state?.active.map(({ name, args }) => ({ name, args })) ?? [];
  let isTurnOpen = activated.length > 0;
  let pinnedText: string | undefined;
  let memo:
    | {
        list: readonly CatalogSkill[];
        denied: ReadonlySet<string>;
        reasons: string;
        offer: Offer;
        tools?: Tool[];
      }
    | undefined;

  const existing = (names: string[]): CatalogSkill[] => [
    ...new Set(names.flatMap((name) => catalog.get(name) ?? [])),
  ];
  const permitted = (): CatalogSkill[] => catalog.list().filter(({ name }) => !access.denied().has(name));
  const current = (): NonNullable<typeof memo> => {
    const list = catalog.list();
    const denied = access.denied();
    const reasons = options.unavailable ? list.map(options.unavailable).join() : "";
    if (memo?.list !== list || memo.denied !== denied || memo.reasons !== reasons) {
      const pinned = new Set(existing(pinnedNames).map(({ name }) => name));
      memo = { list, denied, reasons, offer: createOffer(permitted(), pinned, options, preparation.report) };
    }
    return memo;
  };
  /** The skill of a name, for whoever may read it. */
  const open = async (name: string, by: ActivateOptions["by"] = "host"): Promise<CatalogSkill> => {
    const skill = requireSkill(catalog, name, by);
    await access.requireSkill(skill, by);
    return skill;
  };
  const loadPinned = async (): Promise<string> => {
    const skills = new Set(await Promise.all(pinnedNames.map((name) => open(name))));
    const blocks = [...skills].map(async (skill) =>
      block("mandatory_skill", { name: skill.name }, await instructionsOf(skill, "", preparation)),
    );
    return (await Promise.all(blocks)).join("\n\n");
  };

  const session: SkillSession = {
    name: "skills",
    async tools() {
      await access.screen(catalog.list());
      const now = current();
      now.tools ??=
        now.offer.skills.length > 0
          ? [skillTool(toolName, session, catalog), searchTool(toolName, session)]
          : [];
      return now.tools;
    },
    subscribe: catalog.subscribe,
    diagnostics: () => [
      ...listingDiagnostics(session.listing()),
      ...existing([...access.denied()]).map(denialOf),
      ...reported.values(),
    ],
    listing: () => current().offer.listing(),
    promptSection: () => current().offer.promptSection(),
    async search(query, searchOptions) {
      await access.screen(catalog.list());
      return current().offer.search(query, searchOptions);
    },
    commands: () => permitted().filter((skill) => mayInvoke(skill, "user")),
    subagentTypes: () =>
      permitted()
        .filter(({ agent }) => agent && agent !== "false")
        .map(subagentType),
    active: () => existing([...pinnedNames, ...activated.map(({ name }) => name)]),
    grants: () => grantsOf(session.active(), options, [toolName, SEARCH_TOOL]),
    saveState: () => ({ version: 1, turn, active: structuredClone(activated), pinned: [...pinnedNames] }),

    // Loaded once, so that the system prompt stays the same from turn to turn.
    async pinnedPrompt() {
      await access.screen(catalog.list());
      pinnedText ??= await loadPinned();
      return pinnedText;
    },

    async activate(requested, { args: given = "", by = "host", signal } = {}) {
      signal?.throwIfAborted();
      const skill = requireSkill(catalog, requested, by);
      await access.requireSkill(skill, by, true);
      const { name } = skill;
      const args = given.trim();
      const obstacle = options.unavailable?.(skill);
      if (obstacle)
        throw new SaddleryError("skill-unavailable", `The skill "${name}" is unavailable: ${obstacle}.`);
      if (!args && existing(pinnedNames).includes(skill)) {
        return {
          name,
          kind: "repeat",
          text: `The skill "${name}" is mandatory, and already in your system prompt.`,
        };
      }
      if (isFork(skill)) return { name, kind: "fork", text: await runFork(skill, args, preparation, signal) };
      if (activated.some((item) => item.name === name && item.args === args)) {
        return {
          name,
          kind: "repeat",
          text: `The skill "${name}" is already loaded in this turn. Follow the instructions above.`,
        };
      }
      // Recorded before the body is read, so that two calls at once give one body.
      const record = { name, args };
      const attributes = { name, turn };
      if (!stateless) activated.push(record);
      try {
        return {
          name,
          kind: "inline",
          text: block(
            "skill_instructions",
            attributes,
            await instructionsOf(skill, args, preparation, signal),
          ),
        };
      } catch (error) {
        activated = activated.filter((item) => item !== record);
        throw error;
      }
    },

    body: async (name, { by } = {}) => (await open(name, by)).body(),
    files: async (name, { by = "host" } = {}) => access.filesOf(await open(name, by), by),
    async readFile(name, path, { by = "host" } = {}) {
      const skill = await open(name, by);
      if (!skill.readFile) throw new SaddleryError("file-not-found", `The skill "${name}" has no files.`);
      return skill.readFile(await access.requireFile(skill, path, by));
    },

    async beginTurn(input, { signal } = {}) {
      await session.pinnedPrompt();
      if (isTurnOpen) session.endTurn();
      isTurnOpen = true;
      const command = parseCommand(catalog, input);
      if (!command) return { text: input };
      const activation = await session.activate(command.name, { args: command.args, by: "user", signal });
      return { text: `${activation.text}\n\n${input}`, activation };
    },

    endTurn() {
      turn++;
      activated = [];
      isTurnOpen = false;
    },

    pruneHistory<Message>(messages: readonly Message[]) {
      const isCurrent = (name: string, itsTurn: number): boolean =>
        itsTurn === turn && activated.some((item) => escapeAttribute(item.name) === name);
      return messages.map((message) => pruneBlocks(message, isCurrent) as Message);
    },

    async reinject() {
      await access.screen(catalog.list());
      const blocks = activated
        .filter(({ name }) => !access.denied().has(name))
        .flatMap(({ name, args }) =>
          existing([name]).map(async (skill) =>
            block(
              "skill_instructions",
              { name, turn, note: "loaded earlier, not a new request" },
              await instructionsOf(skill, args, preparation),
            ),
          ),
        );
      return (await Promise.all(blocks)).join("\n\n");
    },
  };
  return session;
}
