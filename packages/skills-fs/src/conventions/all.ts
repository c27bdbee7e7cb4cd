// Makes the locations of `all` from the profiles.
import type { ClientProfile, SkillLocation } from "@saddlery/clients";
import { type Entry, inTurns } from "./convention.js";

/** Highest precedence first. */
const TIERS = [
  "managed",
  "project",
  "user",
  "project commands",
  "user commands",
  "subfolders",
  "collection",
  "bundled",
];

function tierOf({ scope, kind = "skills" }: SkillLocation): number {
  if (kind === "skills") return TIERS.indexOf(scope);
  return TIERS.indexOf(kind === "commands" ? `${scope === "project" ? scope : "user"} commands` : kind);
}

/**
 * A client's location as `all` reads it: without the client's limits on what counts as a skill, and with project
 * folders searched from `cwd` upward.
 */
function generous(location: SkillLocation): SkillLocation {
  const { maxDepth, rules, requires, exactFileName, skipsDotFolders, unless, setting, ...kept } = location;
  const isInProject =
    location.scope === "project" && ["cwd", "root", "enclosing"].includes(String(location.in));
  const isToolFolder = location.owner !== null && location.kind !== "commands";
  return {
    ...kept,
    ...(location.scope === "host" && { scope: "user" }),
    ...(isInProject && (isToolFolder || location.in === "enclosing") && { in: "upward" }),
    ...(setting && { setting: { ...setting, replaces: false } }),
  };
}

/** Merges all `subfolders` locations into one, so that the project is searched once for all tools. */
function withOneSearch(entries: Entry[]): Entry[] {
  const [first, ...rest] = entries.filter(({ location }) => location.kind === "subfolders");
  if (!first) return entries;
  const searches = [first, ...rest].map(({ location }) => location);
  const location = {
    ...first.location,
    path: searches.flatMap(({ path = [] }) => path),
    keepsNamesakes: searches.some(({ keepsNamesakes }) => keepsNamesakes),
  };
  return entries
    .filter((entry) => !rest.includes(entry))
    .map((entry) => (entry === first ? { ...first, location } : entry));
}

/** Groups of locations, highest precedence first. The folders of the locations in one group are interleaved. */
export function entriesOfAll(profiles: readonly ClientProfile[]): Entry[][] {
  const rankOf = ({ skills }: ClientProfile): number => skills?.rank ?? Number.MAX_SAFE_INTEGER;
  const entries = profiles
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .flatMap((profile) => (profile.skills?.locations ?? []).map((location) => ({ profile, location })))
    .filter(({ location }) => location.inAll ?? location.owner === undefined)
    .map(({ profile, location }) => ({ profile, location: generous(location) }));
  const isLate = ({ profile, location }: Entry): boolean =>
    profile.skills?.rank === undefined || location.inAll === "last";
  const merged = withOneSearch(entries);
  return TIERS.flatMap((_, tier) => {
    const inTier = merged.filter(({ location }) => tierOf(location) === tier);
    return [inTier.filter((entry) => !isLate(entry)), inTier.filter(isLate)].flatMap((round) => {
      const upward = round.filter(({ location }) => location.in === "upward");
      return [upward, ...inTurns(round.filter((entry) => !upward.includes(entry)))];
    });
  });
}
