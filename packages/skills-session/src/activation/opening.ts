// Finds a skill by name, and checks that the caller may use it.
import { SaddleryError } from "@saddlery/contracts";
import type { CatalogSkill } from "@saddlery/skills-core";
import { loadingCaution } from "../access/remote-review.js";
import type { ResourceContext } from "../files/resources.js";
import type { ActivateOptions, Activation } from "../types.js";
import { withLatest } from "./activate.js";
import { requireSkill } from "./lookup.js";

type InvocationOptions = Pick<ActivateOptions, "by" | "signal">;

/** Finds a skill, asking the catalog's sources if it is unknown. Rejects with the reason if there is none to use. */
async function findSkill(
  { catalog }: ResourceContext,
  name: string,
  { by, signal }: InvocationOptions,
): Promise<CatalogSkill> {
  const found = catalog.get(name) ?? (await catalog.find?.(name, { signal }));
  return requireSkill(catalog, found?.name ?? name, by);
}

/** Finds a skill and checks access to it, for reading it without activating it. */
export async function openSkill(
  context: ResourceContext,
  name: string,
  asking: InvocationOptions = {},
): Promise<CatalogSkill> {
  const skill = await findSkill(context, name, asking);
  await context.access.requireSkill(skill, asking.by ?? "host");
  return skill;
}

/**
 * Rejects if the skill needs the user's consent, which the registry did not ask for since it did not know the skill.
 */
async function refuseIfUserMustBeAsked(context: ResourceContext, skill: CatalogSkill): Promise<void> {
  const hasAskRule = await context.access.requireSkill(skill, "model").then(
    () => false,
    () => true,
  );
  if (!hasAskRule && !(await loadingCaution(context, skill))) return;
  throw new SaddleryError(
    "skill-forbidden",
    `The skill "${skill.name}" is new or has changed, and the user must be asked about it. Load it again by that name.`,
  );
}

/**
 * Finds, checks and activates a skill. A registry has already checked the model's call, but only against the catalog at
 * that time, so a skill that is newly found or has changed is checked again here.
 */
export async function openAndActivate(
  context: ResourceContext,
  name: string,
  asking: InvocationOptions,
  activate: (skill: CatalogSkill) => Promise<Activation>,
): Promise<Activation> {
  const { catalog, access, aroundActivation } = context;
  const { by = "host" } = asking;
  const judged = catalog.get(name);
  const found = await findSkill(context, name, asking);
  await access.requireSkill(found, by, true);
  const run = (): Promise<Activation> =>
    withLatest(catalog, found, async (skill) => {
      if (skill !== found) requireSkill(catalog, skill.name, by);
      if (skill !== judged && by === "model") await refuseIfUserMustBeAsked(context, skill);
      return activate(skill);
    });
  return aroundActivation ? aroundActivation(found, run) : run();
}
