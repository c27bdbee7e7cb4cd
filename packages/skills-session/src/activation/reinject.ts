import { errorMessage } from "@saddlery/contracts";
import type { ResourceContext } from "../files/resources.js";
import { blockOf } from "./activate.js";
import type { ActivationRecord } from "./activations.js";

/** The block of a skill that was loaded in this turn, for a history that has lost it. "" if the skill is gone. */
export async function blockAgain(
  { name, args }: ActivationRecord,
  turn: number,
  context: ResourceContext,
): Promise<string> {
  const { catalog, access, remote, report } = context;
  const attributes = { turn, note: "loaded earlier, not a new request" };
  const options = { tag: "skill_instructions", attributes, heldFor: turn } as const;
  const known = catalog.get(name);
  const held = remote.held().findLast((skill) => skill.name === name);
  if (!held) return known ? blockOf(known, args, context, options) : "";
  try {
    // After a resume, its server may not have started yet, or may not list it.
    const skill = await catalog.find?.(`${held.server}:${held.uri}`);
    // Reinject only the version that was admitted. A newer one must be loaded and checked anew.
    const loaded = skill && remote.asLoaded(skill);
    if (!loaded) throw new Error("It has changed, or is gone.");
    await access.requireSkill(skill, "host");
    return await blockOf(loaded, args, context, options);
  } catch (error) {
    // A server's failure must not cost the conversation its other skills.
    const message = `"${name}" could not be given to the model again: ${errorMessage(error)}`;
    report({ code: "skill-unavailable", severity: "warning", message });
    return "";
  }
}
