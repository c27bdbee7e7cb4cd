import type { ClientProfile } from "@saddlery/clients";
import type { Diagnostic } from "@saddlery/contracts";
import type { InlineSkill } from "../inline.js";
import type { CatalogSkill, FindOptions, RefusedSkill, SkillSource } from "../skill.js";

/** What a catalog is made of. */
export interface CatalogOptions {
  /** The sources, highest precedence first. The catalog subscribes to those that support it, until `close()`. */
  sources: SkillSource[];
  /** How long one source may take to load before that counts as a failure. Default: 30,000. */
  timeoutMs?: number;
  /**
   * How long after a failure a source is tried again. The wait doubles with each further failure, up to a
   * minute. `Infinity` leaves it to `refresh()`. Default: 1,000.
   */
  retryMs?: number;
  /** Cancels the first load. */
  signal?: AbortSignal;
}

/** What a view keeps of its catalog. */
export interface CatalogViewOptions {
  /** The names of the skills to keep. If absent, all are kept; if empty, none. */
  allow?: readonly string[];
  /**
   * Return false to leave a skill out. A skill that it shadowed then takes its place, if that one passes. The filter
   * runs again whenever the catalog changes.
   */
  filter?(skill: CatalogSkill): boolean;
  /** Return false to leave out an MCP server's skills. Like `filter`, it runs again when the catalog changes. */
  allowsServer?(server: string): boolean;
  /** Extra skills for this view, such as another catalog's `list()`. They take precedence, and bypass `allow`. */
  skills?: readonly CatalogSkill[];
  /** The convention of the skills that `addSkill` puts in this view. */
  convention?: string;
  /** Replaces `convention` with a profile. A custom client needs this, since it cannot be looked up by name. */
  profile?: ClientProfile;
}

/** Skills by name, with their precedence settled. */
export interface Catalog {
  /** The skills that won precedence, sorted by name. The array stays the same until something changes. */
  list(): readonly CatalogSkill[];
  /** A skill by its name, or else by an alias. */
  get(name: string): CatalogSkill | undefined;
  /**
   * Like `get`, but asks the sources about a name that is unknown: a server's skill may be unlisted, or its server
   * not started. It waits for a change that is being loaded.
   */
  find?(name: string, options?: FindOptions): Promise<CatalogSkill | undefined>;
  /** Resolves once every change that the sources have announced is loaded. */
  settled?(): Promise<void>;
  /** The MCP servers whose unlisted skills `find` can reach, as `server:URI`. */
  servers?(): readonly string[];
  /** The skills shadowed by the skill of this name, highest precedence first. */
  shadowed(name: string): CatalogSkill[];
  /** Whether a skill exists, but an allowlist keeps it out of this view. */
  isWithheld(name: string): boolean;
  /** The skills that could not be loaded, or are turned off. */
  readonly refused: readonly RefusedSkill[];
  /** @deprecated Read it with `diagnosticsOf(catalog)`. A catalog of your own must still have this property. */
  readonly diagnostics: readonly Diagnostic[];
  /** Loads every source again. */
  refresh(options?: { signal?: AbortSignal }): Promise<void>;
  /** Calls `onChange` after each change. Returns a function that stops it. */
  subscribe(onChange: () => void): () => void;
  /** Makes `alias` another name for the skill `target`. Real names win. Throws if the alias has another target. */
  registerAlias(alias: string, target: string): void;
  /** Adds an inline skill, which shadows any other of its name. */
  addSkill(skill: InlineSkill): void;
  /** Removes a skill added by `addSkill`, and restores any that it shadowed. Returns false for any other skill. */
  removeSkill(name: string): boolean;
  skillNames(): string[];
  /** A catalog that follows this one, with an allowlist, aliases and added skills of its own. */
  view(options?: CatalogViewOptions): Catalog;
  /**
   * Caches the result of `create` for this catalog and all its views, until the sources change. Sessions use it to
   * share one listing and one search index.
   */
  shared?<Value>(create: () => Value): Value;
  /** Unsubscribes from the sources, and stops retrying those that failed. */
  close(): void;
}
