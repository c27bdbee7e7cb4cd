import { abortable, type Diagnostic, type Ranker } from "@saddlery/contracts";
import { createIndex, type SearchIndex } from "@saddlery/search";
import type { CatalogSkill } from "@saddlery/skills-core";
import { readBodyStarts } from "./body-starts.js";
import { fitListing, type Listing, type ListingStyle } from "./listing.js";

const TOOL_STYLE: ListingStyle = {
  preamble:
    "Loads a skill: instructions for one kind of task. When a task matches a skill below, load it before you start, and follow it. Its text lasts for this turn.",
  withPaths: false,
  remainder: (count) => `${count} more skills are not listed. Find them with search_skills.`,
};

/**
 * Tells the model how to load a skill by URI, since a server may name unlisted skills in its instructions or results.
 */
function toolStyleFor(servers: readonly string[]): ListingStyle {
  if (servers.length === 0) return TOOL_STYLE;
  const byUri = `If an MCP server gives the URI of a skill, load that as "SERVER:URI". These may: ${servers.join(", ")}.`;
  return { ...TOOL_STYLE, preamble: `${TOOL_STYLE.preamble} ${byUri}`, standsAlone: true };
}

const PROMPT_STYLE: ListingStyle = {
  preamble:
    "These skills hold instructions for particular tasks. Read a skill's file only when the current task calls for it, and then follow it.",
  withPaths: true,
  remainder: (count) =>
    `${count} more skills are not listed. Find them with search_skills, if you have that tool.`,
};

const MAX_KEPT_LISTINGS = 16;

/** Everything that `VisibleSkills` is computed from. */
export interface VisibleSkillsInput {
  skills: readonly CatalogSkill[];
  /** Why a skill is unavailable, by its name. */
  obstacles: ReadonlyMap<string, string>;
  /** The MCP servers that can be asked for a skill by its URI. */
  servers: readonly string[];
  ranker?: Ranker;
}

/** How one session has its skills listed. */
export interface ListingRequest {
  pinned: ReadonlySet<string>;
  maxTokens: number;
}

/**
 * What the model is shown of a catalog at one moment. Each part is worked out once, when first needed.
 * Sessions share it, so it must hold nothing of any one of them.
 */
export interface VisibleSkills {
  /** The skills that no rule denies, including those that only a user can invoke. */
  permitted: readonly CatalogSkill[];
  servers: readonly string[];
  /** Those that the model is shown. */
  skills: CatalogSkill[];
  listing(request: ListingRequest): Listing;
  promptSection(request: ListingRequest): Listing;
  search(query: string, options: Parameters<SearchIndex["search"]>[1]): Promise<CatalogSkill[]>;
}

function remembered(make: (request: ListingRequest) => Listing): (request: ListingRequest) => Listing {
  const kept = new Map<string, Listing>();
  return (request) => {
    const key = JSON.stringify([String(request.maxTokens), ...request.pinned]);
    const listing = kept.get(key) ?? make(request);
    if (!kept.has(key) && kept.size >= MAX_KEPT_LISTINGS) kept.clear();
    kept.set(key, listing);
    return listing;
  };
}

export function createVisibleSkills({
  skills: all,
  obstacles,
  servers,
  ranker,
}: VisibleSkillsInput): VisibleSkills {
  const shown = all.filter((skill) => !skill.disableModelInvocation);
  const skills = shown.map((skill) => {
    const obstacle = obstacles.get(skill.name);
    return obstacle ? { ...skill, description: `Unavailable: ${obstacle}. ${skill.description}` } : skill;
  });

  async function buildIndex(): Promise<{ index: SearchIndex; diagnostics: Diagnostic[] }> {
    const { starts, diagnostics } = await readBodyStarts(shown);
    const documents = skills.map(({ name, description, whenToUse = "", triggers = [], tags = [] }, at) => ({
      id: name,
      name,
      description,
      keywords: [whenToUse, ...triggers, ...tags],
      body: starts[at],
    }));
    return { index: createIndex(documents, { ranker }), diagnostics };
  }
  /** The index is shared between sessions, so aborting one search does not stop it from being built. */
  let indexing: ReturnType<typeof buildIndex> | undefined;

  return {
    permitted: all,
    servers,
    skills,
    listing: remembered(({ pinned, maxTokens }) =>
      fitListing(skills, pinned, maxTokens, toolStyleFor(servers)),
    ),
    promptSection: remembered(({ pinned, maxTokens }) => {
      const withPath = skills.filter(({ path }) => path);
      const withoutPath = skills.flatMap(({ name, path }) => (path || pinned.has(name) ? [] : name));
      const fitted = fitListing(withPath, pinned, maxTokens, PROMPT_STYLE);
      return { ...fitted, omitted: [...fitted.omitted, ...withoutPath] };
    }),
    async search(query, options = {}) {
      if (query.trim() === "") return skills.slice(0, options.limit ?? 5);
      indexing ??= buildIndex();
      const { index, diagnostics } = await abortable(indexing, options.signal);
      for (const diagnostic of diagnostics) options.onDiagnostic?.(diagnostic);
      const hits = await index.search(query, options);
      return hits.flatMap(({ id }) => skills.find(({ name }) => name === id) ?? []);
    },
  };
}

export function listingDiagnostics({ shortened, omitted }: Listing): Diagnostic[] {
  if (shortened.length + omitted.length === 0) return [];
  const message = `To fit maxListingTokens, ${shortened.length} skill descriptions were shortened and ${omitted.length} skills were left to search_skills.`;
  return [{ code: "listing-cut", severity: "warning", message }];
}
