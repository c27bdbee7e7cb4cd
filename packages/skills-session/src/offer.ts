import type { Diagnostic } from "@saddlery/contracts";
import { createIndex, type SearchIndex } from "@saddlery/search";
import type { CatalogSkill } from "@saddlery/skills-core";
import { fitListing, type Listing, type ListingStyle } from "./listing.js";
import type { SkillSession, SkillSessionOptions } from "./types.js";

const TOOL_STYLE: ListingStyle = {
  preamble:
    "Loads a skill: instructions for one kind of task. When a task matches a skill below, load it before you start, and follow it. Its text lasts for this turn.",
  withPaths: false,
  remainder: (count) => `${count} more skills are not listed. Find them with search_skills.`,
};

const PROMPT_STYLE: ListingStyle = {
  preamble:
    "These skills hold instructions for particular tasks. Read a skill's file only when the current task calls for it, and then follow it.",
  withPaths: true,
  remainder: (count) =>
    `${count} more skills are not listed. Find them with search_skills, if you have that tool.`,
};

/** What the model is shown of a catalog at one moment. Each part is worked out once, when first needed. */
export interface Offer extends Pick<SkillSession, "listing" | "promptSection" | "search"> {
  skills: CatalogSkill[];
}

export function createOffer(
  all: readonly CatalogSkill[],
  pinned: ReadonlySet<string>,
  options: SkillSessionOptions,
  report: (diagnostic: Diagnostic) => void,
): Offer {
  const { maxListingTokens = 8000, ranker } = options;
  const skills = all
    .filter((skill) => !skill.disableModelInvocation)
    .map((skill) => {
      const obstacle = options.unavailable?.(skill);
      return obstacle ? { ...skill, description: `Unavailable: ${obstacle}. ${skill.description}` } : skill;
    });
  let listing: Listing | undefined;
  let section: Listing | undefined;
  let index: SearchIndex | undefined;
  return {
    skills,
    listing() {
      listing ??= fitListing(skills, pinned, maxListingTokens, TOOL_STYLE);
      return listing;
    },
    promptSection() {
      if (!section) {
        const withoutPath = skills.flatMap(({ name, path }) => (path || pinned.has(name) ? [] : name));
        const fitted = fitListing(
          skills.filter(({ path }) => path),
          pinned,
          maxListingTokens,
          PROMPT_STYLE,
        );
        section = { ...fitted, omitted: [...fitted.omitted, ...withoutPath] };
      }
      return section;
    },
    async search(query, { limit = 5, signal } = {}) {
      if (query.trim() === "") return skills.slice(0, limit);
      index ??= createIndex(
        skills.map(({ name, description, whenToUse = "", triggers = [], tags = [] }) => ({
          id: name,
          name,
          description,
          keywords: [whenToUse, ...triggers, ...tags],
        })),
        { ranker, onDiagnostic: report },
      );
      return (await index.search(query, { limit, signal })).flatMap(
        ({ id }) => skills.find(({ name }) => name === id) ?? [],
      );
    },
  };
}

export function listingDiagnostics({ shortened, omitted }: Listing): Diagnostic[] {
  if (shortened.length + omitted.length === 0) return [];
  const message = `To fit maxListingTokens, ${shortened.length} skill descriptions were shortened and ${omitted.length} skills were left to search_skills.`;
  return [{ code: "listing-cut", severity: "warning", message }];
}
