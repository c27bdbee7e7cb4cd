import { compareText, type Diagnostic } from "@saddlery/contracts";
import type { SourceResult } from "./load-source.js";
import type { CatalogSkill, RefusedSkill } from "./skill.js";

/** A catalog at one moment. Never changed, only replaced. */
export interface Snapshot {
  list: readonly CatalogSkill[];
  winners: ReadonlyMap<string, CatalogSkill>;
  losers: ReadonlyMap<string, CatalogSkill[]>;
  diagnostics: readonly Diagnostic[];
  refused: readonly RefusedSkill[];
}

export const byName = (a: CatalogSkill, b: CatalogSkill): number => compareText(a.name, b.name);

const place = (skill: CatalogSkill): string => skill.path ?? `the source "${skill.origin.source}"`;

/** Installers often copy one skill into each tool's folder, which is no conflict. */
async function isCopy(a: CatalogSkill, b: CatalogSkill): Promise<boolean> {
  // Only files are compared: another kind of source may be slow to give a body, or never give it.
  if (!a.folder || !b.folder || !a.identity || !b.identity || a.description !== b.description) return false;
  try {
    return (await a.body()) === (await b.body());
  } catch {
    return false;
  }
}

export function shadowNotice(winner: CatalogSkill, loser: CatalogSkill, identical: boolean): Diagnostic {
  return {
    code: identical ? "skill-duplicate" : "skill-shadowed",
    severity: identical || winner.origin.scope === "inline" ? "info" : "warning",
    message: `"${loser.name}" in ${place(loser)} is ${identical ? "a copy of" : "shadowed by"} the one in ${place(winner)}.`,
    ...(loser.path !== undefined && { path: loser.path }),
  };
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** The first skill of each name wins. */
export async function settle(results: SourceResult[]): Promise<Snapshot> {
  const winners = new Map<string, CatalogSkill>();
  const losers = new Map<string, CatalogSkill[]>();
  const identities = new Set<string>();
  const diagnostics = distinct(results.flatMap((result) => result.diagnostics));
  for (const { skills } of results) {
    for (const skill of skills) {
      if (skill.identity !== undefined) {
        if (identities.has(skill.identity)) continue;
        identities.add(skill.identity);
      }
      const winner = winners.get(skill.name);
      if (!winner) winners.set(skill.name, skill);
      else {
        losers.set(skill.name, [...(losers.get(skill.name) ?? []), skill]);
        diagnostics.push(shadowNotice(winner, skill, await isCopy(winner, skill)));
      }
    }
  }
  const refused = distinct(results.flatMap((result) => result.refused));
  return { list: [...winners.values()].sort(byName), winners, losers, diagnostics, refused };
}
