import { compareText, type Diagnostic } from "@saddlery/contracts";
import { normalName } from "../name.js";
import type { CatalogSkill, RefusedSkill } from "../skill.js";
import type { SourceResult } from "./load-source.js";
import { applyOverrides } from "./overrides.js";

/** A catalog at one moment. Never changed, only replaced. */
export interface Snapshot {
  list: readonly CatalogSkill[];
  winners: ReadonlyMap<string, CatalogSkill>;
  losers: ReadonlyMap<string, CatalogSkill[]>;
  diagnostics: readonly Diagnostic[];
  refused: readonly RefusedSkill[];
  servers: readonly string[];
}

/** Limits concurrent comparisons, since each reads two files, possibly remote, and holds their text in memory. */
const COMPARISONS_AT_ONCE = 32;

export const byName = (a: CatalogSkill, b: CatalogSkill): number => compareText(a.name, b.name);

function place({ path, remote, origin }: CatalogSkill): string {
  return path ?? (remote ? `the server "${remote.server}"` : `the source "${origin.source}"`);
}

/** Whether two skills are identical. Installers often copy one skill into each tool's folder, which is no conflict. */
async function isCopy(a: CatalogSkill, b: CatalogSkill): Promise<boolean> {
  // Only files are compared: another kind of source may be slow to give a body, or never give it.
  if (!a.folder || !b.folder || !a.identity || !b.identity || a.description !== b.description) return false;
  try {
    const [first, second] = await Promise.all([a.body(), b.body()]);
    return first === second;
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

function renameNotice(winner: CatalogSkill, loser: CatalogSkill, name: string): Diagnostic {
  return {
    code: "skill-renamed",
    severity: "info",
    message: `"${loser.name}" in ${place(loser)} is listed as "${name}", since the one in ${place(winner)} has its name.`,
    ...(loser.path !== undefined && { path: loser.path }),
  };
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/**
 * Fills `winners` by name, and returns a [winner, loser] pair for each name collision. The same skill reached twice
 * is no collision. Servers' skills are added later, by `addRemote`.
 */
function contests(
  results: SourceResult[],
  winners: Map<string, CatalogSkill>,
): [CatalogSkill, CatalogSkill][] {
  const all = ([] as CatalogSkill[]).concat(...results.map(({ skills }) => skills));
  // Without links or a second source no identity can repeat, and hashing thousands of paths is spared.
  const canRepeat = results.some(
    ({ skills }) =>
      (skills.length > 0 && skills.length < all.length) ||
      skills.some(({ identity, path }) => identity !== path),
  );
  const identities = new Set<string>();
  const pairs: [CatalogSkill, CatalogSkill][] = [];
  for (const skill of all) {
    if (skill.remote) continue;
    const { identity, name } = skill;
    if (canRepeat && identity !== undefined) {
      if (identities.has(identity)) continue;
      identities.add(identity);
    }
    const winner = winners.get(name);
    if (!winner) winners.set(name, skill);
    else if (identity === undefined || identity !== winner.identity) pairs.push([winner, skill]);
  }
  return pairs;
}

/**
 * Keeps the loser of a collision under its `placeName`, if both skills have different ones and that name is free.
 */
function rename(
  winner: CatalogSkill,
  loser: CatalogSkill,
  winners: Map<string, CatalogSkill>,
): Diagnostic | undefined {
  const name = loser.placeName && normalName(loser.placeName);
  if (!name || !winner.placeName || winner.placeName === loser.placeName || winners.has(name))
    return undefined;
  winners.set(name, { ...loser, name });
  return renameNotice(winner, loser, name);
}

/**
 * Adds the skills of MCP servers, whatever the order of the sources. One whose name another skill answers to is
 * listed under its `placeName`, so a server can neither shadow a skill nor be hidden by one. Gives the diagnostics.
 */
function addRemote(results: SourceResult[], winners: Map<string, CatalogSkill>): Diagnostic[] {
  const remote = results.flatMap(({ skills }) => skills.filter((skill) => skill.remote));
  if (remote.length === 0) return [];
  const byAlias = new Map(
    [...winners.values()].flatMap((skill) => (skill.aliases ?? []).map((alias) => [alias, skill] as const)),
  );
  const holderOf = (name: string): CatalogSkill | undefined => winners.get(name) ?? byAlias.get(name);
  const diagnostics: Diagnostic[] = [];
  for (const skill of remote) {
    const holder = holderOf(skill.name);
    const name = holder ? normalName(skill.placeName ?? skill.name) : skill.name;
    if (holder && holderOf(name)) {
      diagnostics.push(shadowNotice(holder, skill, false));
      continue;
    }
    if (holder) diagnostics.push({ ...renameNotice(holder, skill, name), severity: "warning" });
    winners.set(name, holder ? { ...skill, name } : skill);
  }
  return diagnostics;
}

/** The first skill of each name wins. */
export async function settle(loaded: SourceResult[]): Promise<Snapshot> {
  const results = applyOverrides(loaded);
  const winners = new Map<string, CatalogSkill>();
  const losers = new Map<string, CatalogSkill[]>();
  const diagnostics = distinct(results.flatMap((result) => result.diagnostics));
  const pairs = contests(results, winners);
  const hidden: typeof pairs = [];
  for (const [winner, loser] of pairs) {
    const notice = rename(winner, loser, winners);
    if (notice) diagnostics.push(notice);
    else hidden.push([winner, loser]);
    const others = losers.get(loser.name) ?? [];
    others.push(loser);
    losers.set(loser.name, others);
  }
  for (let start = 0; start < hidden.length; start += COMPARISONS_AT_ONCE) {
    const notices = hidden
      .slice(start, start + COMPARISONS_AT_ONCE)
      .map(async ([winner, loser]) => shadowNotice(winner, loser, await isCopy(winner, loser)));
    diagnostics.push(...(await Promise.all(notices)));
  }
  const ofRemote = addRemote(results, winners);
  const servers = [...new Set(results.flatMap((result) => result.servers ?? []))];
  const refused = distinct(results.flatMap((result) => result.refused));
  return {
    list: [...winners.values()].sort(byName),
    winners,
    losers,
    diagnostics: [...diagnostics, ...ofRemote],
    refused,
    servers,
  };
}
