import { SaddleryError } from "@saddlery/contracts";
import { nearestNames } from "@saddlery/search";
import type { Catalog, CatalogSkill } from "@saddlery/skills-core";
import type { ActivateOptions } from "../types.js";

export function mayInvoke(skill: CatalogSkill, by: ActivateOptions["by"]): boolean {
  return by === "model" ? !skill.disableModelInvocation : by !== "user" || skill.userInvocable !== false;
}

/** Returns the skill of a name, or throws an error that distinguishes an unknown name from a forbidden one. */
export function requireSkill(catalog: Catalog, name: string, by: ActivateOptions["by"]): CatalogSkill {
  const skill = catalog.get(name);
  if (skill && mayInvoke(skill, by)) return skill;
  if (skill) {
    const setBy = skill.override?.state === "user-only" ? skill.override.setBy : "disable-model-invocation";
    const reason =
      by === "model"
        ? `only the user can invoke it (${setBy})`
        : "only the model can invoke it (user-invocable: false)";
    throw new SaddleryError("skill-forbidden", `The skill "${name}" is not allowed: ${reason}.`);
  }
  if (catalog.isWithheld(name))
    throw new SaddleryError("skill-forbidden", `The skill "${name}" is not allowed in this session.`);
  const refused = catalog.refused.find((item) => item.name === name);
  if (refused?.isSwitchedOff) throw new SaddleryError("skill-forbidden", `The skill ${refused.reason}`);
  if (refused)
    throw new SaddleryError("skill-invalid", `The skill "${name}" could not be loaded. ${refused.reason}`);
  const near = nearestNames(
    name,
    catalog.list().flatMap((item) => (mayInvoke(item, by) ? item.name : [])),
  );
  const advice =
    near.length > 0 ? `Did you mean: ${near.join(", ")}?` : "Search the skills for the right name.";
  throw new SaddleryError("skill-not-found", `There is no skill "${name}". ${advice}`);
}

/** Reads `/skill name args` and `/name args`. Any other input, such as `/etc/hosts is wrong`, is no command. */
export async function parseCommand(
  catalog: Catalog,
  input: string,
  signal?: AbortSignal,
): Promise<{ name: string; args: string } | undefined> {
  const [, keyword, quoted, word, args = ""] =
    /^\s*\/(skill(?::|\s+))?(?:"([^"]+)"|(\S+))\s*(.*)$/s.exec(input) ?? [];
  const name = quoted ?? word;
  if (name === undefined) return undefined;
  // `/server:name` may name a skill that is not listed yet, so ask the sources. If that fails, it is plain text.
  const isFound = async (): Promise<unknown> =>
    catalog.find?.(name, { signal }).catch(() => signal?.throwIfAborted());
  const isSkill = keyword || catalog.get(name) || (await isFound()) || catalog.isWithheld(name);
  return isSkill ? { name, args } : undefined;
}
