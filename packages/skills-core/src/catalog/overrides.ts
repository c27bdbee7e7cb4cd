// Applies the switches that people set in their clients' files.
import type { Diagnostic } from "@saddlery/contracts";
import type { CatalogSkill, SkillOverride } from "../skill.js";
import type { SourceResult } from "./load-source.js";

const STRICTNESS: SkillOverride["state"][] = ["name-only", "user-only", "off"];
const EFFECTS: Record<SkillOverride["state"], string> = {
  "name-only": "is listed without its description",
  "user-only": "is hidden from the model",
  off: "is turned off",
};

function strictest(...overrides: (SkillOverride | undefined)[]): SkillOverride | undefined {
  return overrides
    .filter((override) => override !== undefined)
    .sort((a, b) => STRICTNESS.indexOf(b.state) - STRICTNESS.indexOf(a.state))[0];
}

/**
 * Whether a convention found the skill. Only such a skill can be an installer's copy; one from the host or an
 * administrator is not.
 */
const isDiscovered = ({ origin }: CatalogSkill): boolean =>
  origin.convention !== undefined && !["inline", "host", "managed"].includes(origin.scope);

function applied(
  result: SourceResult,
  overrideOf: (skill: CatalogSkill) => SkillOverride | undefined,
): SourceResult {
  const skills: CatalogSkill[] = [];
  const diagnostics: Diagnostic[] = [...result.diagnostics];
  const refused = [...result.refused];
  for (const skill of result.skills) {
    const override = overrideOf(skill);
    if (!override) {
      skills.push(skill);
      continue;
    }
    const { name, path } = skill;
    const message = `"${name}" ${EFFECTS[override.state]} by ${override.setBy}.`;
    diagnostics.push({
      code: "skill-switched-off",
      severity: "info",
      message,
      ...(path !== undefined && { path }),
    });
    if (override.state === "off") refused.push({ name, path, reason: message, isSwitchedOff: true });
    else
      skills.push({
        ...skill,
        override,
        ...(override.state === "user-only" && { disableModelInvocation: true }),
      });
  }
  return { ...result, skills, diagnostics, refused };
}

/**
 * Applies each skill's override, and extends it to copies of the skill. Installers link or copy one skill into each
 * tool's folder, and a copy must not replace a skill that was turned off.
 */
export function applyOverrides(results: SourceResult[]): SourceResult[] {
  const overridden = results.flatMap(({ skills }) => skills.filter(({ override }) => override));
  if (overridden.length === 0) return results;
  const byName = new Map<string, SkillOverride | undefined>();
  const byIdentity = new Map<string | undefined, SkillOverride | undefined>();
  for (const { name, identity, override } of overridden) {
    if (!override?.coversCopies) continue;
    byName.set(name, strictest(byName.get(name), override));
    if (identity !== undefined) byIdentity.set(identity, strictest(byIdentity.get(identity), override));
  }
  const overrideOf = (skill: CatalogSkill): SkillOverride | undefined => {
    if (!isDiscovered(skill)) return skill.override;
    // A switch by name does not carry over to a skill with a different `placeName`: that is a separate skill, and
    // not a copy.
    const ofName =
      skill.placeName === undefined || skill.placeName === skill.name ? byName.get(skill.name) : undefined;
    return strictest(skill.override, ofName, byIdentity.get(skill.identity));
  };
  return results.map((result) => applied(result, overrideOf));
}
