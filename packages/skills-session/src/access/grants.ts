// What the active skills do to the tools of their conversation, and of its sub-agents.
import type { SubagentRequest, ToolGrants } from "@saddlery/contracts";
import type { CatalogSkill } from "@saddlery/skills-core";
import { needsFileTool, type ResourceContext, withLocatedRules } from "../files/resources.js";
import { FILE_TOOL } from "../files/tool.js";
import type { SkillSession } from "../types.js";

/**
 * Computes the grants of the active skills. Their `allowed-tools` are combined, so none narrows another's. `gone` holds
 * active skills that have left the catalog or are now denied: they still restrict tools, but no longer pre-approve any.
 * If one is unknown (undefined), as after resuming, the restriction permits only `ownTools`.
 */
export function grantsOf(
  skills: CatalogSkill[],
  gone: (CatalogSkill | undefined)[],
  options: ResourceContext,
  ownTools: string[],
): ToolGrants {
  const approved = skills.filter((skill) => options.preApprove?.(skill));
  const allow = approved.flatMap((skill) => withLocatedRules(skill, options).allowedTools ?? []);
  if (!options.enforceActiveSkillToolRestrictions) return { allow };
  if (!gone.every((skill) => skill !== undefined)) return { allow, only: ownTools };
  const active = [...skills, ...gone].map((skill) => withLocatedRules(skill, options));
  const fileTools = skills.some((skill) => needsFileTool(skill, options)) ? [FILE_TOOL] : [];
  const declaring = active.filter(({ allowedTools }) => allowedTools);
  return {
    allow,
    deny: active.flatMap(({ disallowedTools = [] }) => disallowedTools),
    only:
      declaring.length > 0
        ? [...ownTools, ...fileTools, ...declaring.flatMap(({ allowedTools = [] }) => allowedTools)]
        : undefined,
  };
}

/**
 * Returns the limits on a sub-agent's tools, beyond its parent's: those of the parent's active skills, and those of its
 * own skill. Apply each with `registry.view`, nesting the views.
 */
export function subagentLimits(
  parent: Pick<SkillSession, "grants">,
  { allowedTools, disallowedTools }: SubagentRequest,
): { allowedTools?: readonly string[]; disallowedTools?: readonly string[] }[] {
  const { only, deny } = parent.grants();
  return [
    { allowedTools: only, disallowedTools: deny },
    { allowedTools, disallowedTools },
  ];
}
