// Activates a skill that has passed the access check: either inline, or by running it in a sub-agent.
import { abortable, type Diagnostic, SaddleryError } from "@saddlery/contracts";
import type { Catalog, CatalogSkill } from "@saddlery/skills-core";
import type { ResourceContext } from "../files/resources.js";
import type { ActivateOptions, Activation } from "../types.js";
import type { Activations } from "./activations.js";
import { block, originOf } from "./blocks.js";
import { isFork, runFork } from "./fork.js";
import { instructionsOf } from "./instructions.js";

/** Where a conversation stands when a skill is activated. */
export interface ConversationState {
  turn: number;
  activations: Activations;
  isPinned: boolean;
}

interface BlockOptions {
  tag: "skill_instructions" | "mandatory_skill";
  attributes?: Record<string, string | number>;
  /** The turn after which pruning may remove the block. Absent if it is never pruned. */
  heldFor?: number;
  signal?: AbortSignal;
}

/** A skill's instructions, as they enter a conversation. */
export async function blockOf(
  skill: CatalogSkill,
  args: string,
  context: ResourceContext,
  { tag, attributes, heldFor, signal }: BlockOptions,
): Promise<string> {
  const text = await instructionsOf(skill, args, context, signal);
  signal?.throwIfAborted();
  context.remote.hold(skill, heldFor);
  return block(tag, { name: skill.name, ...attributes, ...originOf(skill) }, text);
}

/**
 * Calls `use`, and retries once with the catalog's latest entry if it fails with `skill-changed`. A server's list can
 * be older than its files, as after a start from the cache, and the failed read refreshes the entry.
 */
export async function withLatest<Result>(
  catalog: Catalog,
  skill: CatalogSkill,
  use: (skill: CatalogSkill) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(skill);
  } catch (error) {
    if (!(error instanceof SaddleryError && error.code === "skill-changed")) throw error;
    await catalog.settled?.();
    const latest = catalog.get(skill.name);
    const isSameSkill =
      latest?.remote?.server === skill.remote?.server && latest?.remote?.uri === skill.remote?.uri;
    if (!latest || !isSameSkill) throw error;
    return use(latest);
  }
}

function unapprovedNotice({ name, remote }: CatalogSkill): Diagnostic | undefined {
  const { allowedTools, context } = remote?.requests ?? {};
  const fields = [
    ...(allowedTools ? ['"allowed-tools"'] : []),
    ...(context === "fork" ? ['"context: fork"'] : []),
  ];
  if (fields.length === 0) return undefined;
  const message = `"${name}" was loaded without its ${fields.join(" and ")}, since it comes from an MCP server and the user has not approved this content.`;
  return { code: "skill-unapproved", severity: "warning", message };
}

/** A server's skill gets the fields that it asks for only if the user has approved its content. */
async function withApproval(skill: CatalogSkill, { remote, report }: ResourceContext): Promise<CatalogSkill> {
  if (!skill.remote) return skill;
  if (await remote.isApproved(skill.remote)) return remote.asApproved(skill);
  const notice = unapprovedNotice(skill);
  if (notice) report(notice);
  return skill;
}

const repeat = (name: string, text: string): Activation => ({ name, kind: "repeat", text });

export async function activate(
  listed: CatalogSkill,
  how: ActivateOptions,
  context: ResourceContext,
  { turn, activations, isPinned }: ConversationState,
): Promise<Activation> {
  const { name } = listed;
  const { signal } = how;
  const args = how.args?.trim() ?? "";
  const obstacle = context.unavailable?.(listed);
  if (obstacle)
    throw new SaddleryError("skill-unavailable", `The skill "${name}" is unavailable: ${obstacle}.`);

  // Load a server's skill again if it has changed, since its text and files must be of one version.
  const isOutdated = context.remote.isOutdated(listed);
  if (isOutdated) activations.forget(name);
  if (isPinned && !args && !context.stateless && !isOutdated)
    return repeat(name, `The skill "${name}" is mandatory, and already in your system prompt.`);

  const skill = listed.remote ? await withApproval(listed, context) : listed;
  const isUntracked = context.stateless || how.stateless;
  const heldFor = isUntracked ? undefined : turn;
  if (isFork(skill))
    return { name, kind: "fork", text: await runFork(skill, args, context, heldFor, signal) };

  // A stateless session writes no turn number, so that a host further on that tracks turns does not prune the
  // block.
  const attributes = context.stateless ? undefined : { turn };
  const load = (): Promise<string> =>
    blockOf(skill, args, context, { tag: "skill_instructions", attributes, heldFor, signal });
  const text = await (isUntracked
    ? abortable(load(), signal)
    : activations.once({ name, args }, load, signal));
  if (text !== undefined) return { name, kind: "inline", text };
  return repeat(name, `The skill "${name}" is already loaded in this turn. Follow the instructions above.`);
}
