import type { Diagnostic } from "./diagnostic.js";

/** What a templated body can see. Whatever is left out is empty. */
export interface TemplateContext {
  supportsVision?: boolean;
  personaName?: string;
  subagentName?: string;
  skillName?: string;
  modelId?: string;
  providerId?: string;
  /** The thinking level. */
  modelVariant?: string;
  sessionId?: string;
  cwd?: string;
  /** YYYY-MM-DD. Default: today, in UTC. */
  currentDate?: string;
  tools?: string[];
  deniedTools?: string[];
  skills?: string[];
  mcpServers?: string[];
  availableSubagents?: { name: string; description: string }[];
  projectVars?: Record<string, string>;
  /** The host's own JSON values, under the names that templates use. */
  variables?: Record<string, unknown>;
}

/** A plugin that renders templated bodies. */
export interface TemplateRenderer {
  name: string;
  /**
   * Never rejects over a fault of the template: it gives the template back unrendered, with a
   * diagnostic whose line counts from the template's first.
   */
  render(
    template: string,
    context: TemplateContext,
    options?: { path?: string; signal?: AbortSignal },
  ): Promise<{ text: string; diagnostics: Diagnostic[] }>;
}

/** One piece of work for a sub-agent with a fresh history. */
export interface SubagentRequest {
  /** The skill or sub-agent type that asks. */
  name: string;
  systemPrompt?: string;
  /** The first user message. */
  task: string;
  /** Default: the parent's. */
  model?: string;
  /** Rules that narrow the parent's tools and never widen them. Absent: all of them. Empty: none. */
  allowedTools?: string[];
  /** Rules for what the sub-agent may not use. */
  disallowedTools?: string[];
  /** The MCP servers that its skill needs, which it is offered for as long as it runs. */
  servers?: string[];
  maxTurns: number;
  /** 1 for a child of the main conversation. Give it to the child's own skill session. */
  depth: number;
  signal?: AbortSignal;
}

/** A plugin that runs sub-agents, always within the parent's permissions. */
export interface SubagentRunner {
  name: string;
  /** Resolves with the sub-agent's final text. */
  run(request: SubagentRequest): Promise<{ text: string }>;
}

/** Something with a name that can be searched for. */
export interface SearchDocument {
  id: string;
  name: string;
  description: string;
  /** Tags, trigger phrases and the like. */
  keywords?: readonly string[];
  /** Further text, such as the beginning of a skill's instructions. Its words count for less than the rest. */
  body?: string;
}

/** A match. Scores compare only within one result. */
export interface SearchHit {
  id: string;
  score: number;
}

/** A plugin that orders documents for a query, by embeddings for instance. */
export interface Ranker {
  name: string;
  /**
   * Returns up to `limit` matches, with higher scores for better ones, on any scale. `documents` is the same
   * array for the life of an index, so it can be the key of a `WeakMap` of embeddings. For a request of several
   * sentences it is called for the whole and for up to eight parts, all at once.
   */
  rank(
    query: string,
    documents: readonly SearchDocument[],
    options: { limit: number; signal?: AbortSignal },
  ): Promise<SearchHit[]>;
}

/** What can be chosen for a role. */
export type Dimension = "models" | "skills" | "servers";

/** A model, skill or server that can be chosen. */
export interface Candidate {
  name: string;
  description: string;
}

/** The names that were chosen. Of `models`, the first counts. */
export type Selection = Partial<Record<Dimension, string[]>>;

/** A role that needs configuring. */
export interface SelectionRequest {
  role: Candidate;
  /** What it is about to be asked to do. */
  task?: string;
  /** Only the dimensions that are still to be decided. */
  candidates: Partial<Record<Dimension, Candidate[]>>;
}

/** A plugin that chooses for a role. */
export interface Selector {
  name: string;
  /** May give a model's raw reply, with the JSON somewhere in it. If that is no use, it is asked again with a `correction`. */
  select(
    request: SelectionRequest,
    options: { correction?: { reply: string; problem: string }; signal?: AbortSignal },
  ): Promise<Selection | string>;
}
