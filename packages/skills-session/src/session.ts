import {
  type Diagnostic,
  escapeAttribute,
  SaddleryError,
  type Tool,
  type ToolGrants,
} from "@saddlery/contracts";
import { type CatalogSkill, subagentType } from "@saddlery/skills-core";
import { block, pruneBlocks } from "./blocks.js";
import { isFork, runFork } from "./fork.js";
import { instructionsOf, type Preparation } from "./instructions.js";
import { mayInvoke, parseCommand, requireSkill } from "./lookup.js";
import { createOffer, listingDiagnostics, type Offer } from "./offer.js";
import { SEARCH_TOOL, searchTool, skillTool } from "./tools.js";
import type { SkillSession, SkillSessionOptions, SkillSessionState } from "./types.js";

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
  const preparation: Preparation = {
    ...options,
    report: (item) => void reported.set(JSON.stringify(item), item),
  };
  let turn = state?.turn ?? 1;
  let activated = state?.active.map(({ name, args }) => ({ name, args })) ?? [];
  let isTurnOpen = activated.length > 0;
  let pinnedText: string | undefined;
  let memo: { list: readonly CatalogSkill[]; reasons: string; offer: Offer; tools?: Tool[] } | undefined;

  const existing = (names: string[]): CatalogSkill[] => [
    ...new Set(names.flatMap((name) => catalog.get(name) ?? [])),
  ];
  const current = (): NonNullable<typeof memo> => {
    const list = catalog.list();
    const reasons = options.unavailable ? list.map(options.unavailable).join() : "";
    if (memo?.list !== list || memo.reasons !== reasons) {
      memo = {
        list,
        reasons,
        offer: createOffer(
          list,
          new Set(existing(pinnedNames).map(({ name }) => name)),
          options,
          preparation.report,
        ),
      };
    }
    return memo;
  };
  const loadPinned = async (): Promise<string> => {
    const skills = new Set(pinnedNames.map((name) => requireSkill(catalog, name, "host")));
    const blocks = [...skills].map(async (skill) =>
      block("mandatory_skill", { name: skill.name }, await instructionsOf(skill, "", preparation)),
    );
    return (await Promise.all(blocks)).join("\n\n");
  };

  const session: SkillSession = {
    name: "skills",
    async tools() {
      const now = current();
      now.tools ??=
        now.offer.skills.length > 0
          ? [skillTool(toolName, session, catalog), searchTool(toolName, session)]
          : [];
      return now.tools;
    },
    subscribe: catalog.subscribe,
    diagnostics: () => [...listingDiagnostics(session.listing()), ...reported.values()],
    listing: () => current().offer.listing(),
    promptSection: () => current().offer.promptSection(),
    search: (query, searchOptions) => current().offer.search(query, searchOptions),
    commands: () => catalog.list().filter((skill) => mayInvoke(skill, "user")),
    subagentTypes: () =>
      catalog
        .list()
        .filter(({ agent }) => agent && agent !== "false")
        .map(subagentType),
    active: () => existing([...pinnedNames, ...activated.map(({ name }) => name)]),
    grants: () => grantsOf(session.active(), options, [toolName, SEARCH_TOOL]),
    saveState: () => ({ version: 1, turn, active: structuredClone(activated), pinned: [...pinnedNames] }),

    // Loaded once, so that the system prompt stays the same from turn to turn.
    async pinnedPrompt() {
      pinnedText ??= await loadPinned();
      return pinnedText;
    },

    async activate(requested, { args: given = "", by = "host", signal } = {}) {
      signal?.throwIfAborted();
      const skill = requireSkill(catalog, requested, by);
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

    async readFile(name, path) {
      const skill = requireSkill(catalog, name, "host");
      if (!skill.readFile) throw new SaddleryError("file-not-found", `The skill "${name}" has no files.`);
      return skill.readFile(path);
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
      const blocks = activated.flatMap(({ name, args }) =>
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
