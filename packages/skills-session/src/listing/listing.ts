import { estimateTokens } from "@saddlery/contracts/tokens";
import { type CatalogSkill, fillSkillFolder, type SkillScope } from "@saddlery/skills-core";

/** Skills as the model sees them, within a budget. */
export interface Listing {
  text: string;
  /** The names of the skills whose descriptions were shortened. */
  shortened: string[];
  /** The names of the skills that were left out. They can still be found and activated. */
  omitted: string[];
}

export interface ListingStyle {
  preamble: string;
  withPaths: boolean;
  /** Whether the preamble is worth giving with no skill below it. */
  standsAlone?: boolean;
  /** Tells the model of the skills that are not listed. */
  remainder(count: number): string;
}

const SHORTEST = 60;
const LONGEST = 4096;
/** The order in which scopes are kept when not all skills fit, most specific to the work first. */
const PRIORITY: SkillScope[] = ["inline", "host", "managed", "project", "custom", "user", "bundled"];

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

function summaryOf(skill: CatalogSkill): string {
  const { description, whenToUse, triggers } = skill;
  const summary = `${description}${whenToUse ? ` When to use: ${whenToUse}` : ""}${triggers?.length ? ` Triggers: ${triggers.join("; ")}` : ""}`;
  return oneLine(fillSkillFolder(skill, summary));
}

function hintOf(skill: CatalogSkill): string | undefined {
  const names = skill.arguments?.map(
    ({ name, description, default: fallback }) =>
      `${name}${fallback === undefined ? "" : `=${fallback}`}${description ? ` [${description}]` : ""}`,
  );
  return skill.argumentHint ?? names?.join(", ");
}

/** Formats a skill's entry on one line, so that no description can pose as another entry. */
export function entryOf(
  skill: CatalogSkill,
  options: { withPath?: boolean; maxLength?: number } = {},
): string {
  const { withPath = false, maxLength = Number.POSITIVE_INFINITY } = options;
  const cut = (text: string): string =>
    text.length > maxLength
      ? `${text
          .slice(0, maxLength)
          .replace(/\p{Cs}$/u, "")
          .trimEnd()}…`
      : text;
  const isNameOnly = skill.override?.state === "name-only";
  const hint = isNameOnly ? undefined : hintOf(skill);
  const detail = withPath ? skill.path && oneLine(skill.path) : hint && `args: ${cut(oneLine(hint))}`;
  const origin = skill.remote ? ` [MCP server ${oneLine(skill.remote.server)}]` : "";
  const head = `- ${skill.name}${origin}${detail ? ` (${detail})` : ""}`;
  return isNameOnly ? head : `${head}: ${cut(summaryOf(skill))}`;
}

/** Formats a file's entry on one line, so that no file name can pose as another entry. */
export function fileEntryOf(path: string): string {
  return `- ${/\p{Cc}/u.test(path) ? JSON.stringify(path) : path}`;
}

/** Shortens the longest descriptions first, and leaves skills out only when short ones do not fit either. */
export function fitListing(
  skills: readonly CatalogSkill[],
  pinned: ReadonlySet<string>,
  maxTokens: number,
  style: ListingStyle,
): Listing {
  if (skills.length === 0)
    return { text: style.standsAlone ? style.preamble : "", shortened: [], omitted: [] };
  const rank = ({ name, remote, origin }: CatalogSkill): number => {
    if (pinned.has(name)) return -1;
    // Servers' skills rank last, so that they never push out other skills.
    return remote ? PRIORITY.length : PRIORITY.indexOf(origin.scope);
  };
  const ranked = skills.toSorted((a, b) => rank(a) - rank(b));
  const entry = (skill: CatalogSkill, length?: number): string =>
    entryOf(skill, { withPath: style.withPaths, maxLength: pinned.has(skill.name) ? undefined : length });
  const fitting = (length: number | undefined, room: number): number => {
    let left = room - estimateTokens(style.preamble);
    const over = ranked.findIndex((skill) => {
      left -= estimateTokens(entry(skill, length)) + 1;
      return left < 0;
    });
    return over < 0 ? ranked.length : over;
  };

  let length: number | undefined;
  let count = fitting(length, maxTokens);
  if (count < ranked.length) {
    length = SHORTEST;
    count = fitting(length, maxTokens);
    if (count < ranked.length)
      count = fitting(length, maxTokens - estimateTokens(style.remainder(ranked.length)) - 1);
    else {
      for (let step = LONGEST; step >= 8; step /= 2)
        if (fitting(length + step, maxTokens) === count) length += step;
    }
  }
  const kept = new Set(ranked.slice(0, count));
  const listed = skills.filter((skill) => kept.has(skill));
  const omitted = skills.filter((skill) => !kept.has(skill)).map(({ name }) => name);
  return {
    text: [
      style.preamble,
      ...listed.map((skill) => entry(skill, length)),
      ...(omitted.length > 0 ? [style.remainder(omitted.length)] : []),
    ].join("\n"),
    shortened: listed.filter((skill) => entry(skill, length) !== entry(skill)).map(({ name }) => name),
    omitted,
  };
}
