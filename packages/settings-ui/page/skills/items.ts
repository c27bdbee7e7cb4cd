// The report's skills, as the cards that show them.
import type { ReportedSkill } from "@saddlery/host";
import type { PageState, Scope } from "../../src/api.js";
import { below } from "../text.js";

/** A skill that the agent has, or a skill file that was not loaded. */
export interface SkillItem {
  name: string;
  description?: string;
  path?: string;
  skill?: ReportedSkill;
  /** Why it is not loaded. */
  reason?: string;
}

/** Lists the items for the cards. Skills that are not loaded come first, so that the user notices them. */
export function skillItems({ report }: PageState): SkillItem[] {
  const loaded = new Set(report.skills.map(({ name, path }) => `${name}\n${path}`));
  const unloaded = report.leftOut.filter(
    ({ kind, name, path }) => kind === "skill" && !loaded.has(`${name}\n${path}`),
  );
  return [
    ...unloaded.map(({ name, path, reason }) => ({ name, path, reason })),
    ...report.skills.map((skill) => ({
      name: skill.name,
      description: skill.description,
      path: skill.path,
      skill,
    })),
  ];
}

/** Finds the imported folder, directly inside a skill store, that contains a skill at any depth. */
export function importedFolder(
  { skillStores }: PageState,
  path = "",
): { scope: Scope; folder: string; path: string } | undefined {
  for (const store of skillStores) {
    const folder = below(store.path, path)?.split(/[\\/]/)[0];
    if (folder)
      return { scope: store.scope, folder, path: path.slice(0, store.path.length + 1 + folder.length) };
  }
  return undefined;
}

/** The roles that name one of these skills in their files or selections. */
export function rolesUsing({ report }: PageState, names: string[]): string[] {
  return report.roles
    .filter(({ skills = [], selection }) =>
      [...skills, ...(selection.skills ?? [])].some((name) => names.includes(name)),
    )
    .map(({ name }) => name);
}
