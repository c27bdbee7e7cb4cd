import type { SkillDialect, SkillState } from "@saddlery/clients";
import type { Diagnostic } from "@saddlery/contracts";
import type { Header, HeaderValue } from "@saddlery/frontmatter";
import type { RemoteSkill } from "./remote.js";

/** A named argument of a skill. */
export interface SkillArgument {
  name: string;
  description?: string;
  default?: string;
}

/** Commands that a skill asks for. Saddlery never runs them. */
export interface SkillShell {
  /** Commands that the skill's instructions tell the agent to run first. */
  before?: string[];
  after?: string[];
  onError?: string[];
  onComplete?: string[];
  /** Claude Code's `shell: bash` or `shell: powershell`. */
  program?: string;
}

/** The optional header fields, typed. `docs/header-fields.md` lists their spellings. */
export interface SkillFields {
  whenToUse?: string;
  triggers?: string[];
  tags?: string[];
  arguments?: SkillArgument[];
  argumentHint?: string;
  /** Permission rules, such as `Bash(git add:*)`. Absent differs from empty. */
  allowedTools?: string[];
  disallowedTools?: string[];
  /** The model of its sub-agent. Absent: the parent's. */
  model?: string;
  effort?: string;
  /** `fork` runs the skill in a sub-agent. */
  context?: "inline" | "fork";
  /** If set, the skill also defines a sub-agent type with this name. */
  agent?: string;
  background?: boolean;
  shell?: SkillShell;
  /** The `hooks` field as written, for the host to interpret. */
  hooks?: HeaderValue;
  /** False: people cannot invoke it as a command. */
  userInvocable?: boolean;
  /** True: the model neither sees it nor can activate it. */
  disableModelInvocation?: boolean;
  /** Globs of the files that the skill is for. */
  paths?: string[];
  /** The body is a minijinja template. */
  template?: boolean;
  /** The MCP servers that the skill needs. */
  mcpServers?: string[];
  kind?: "instruction" | "tool" | "persona";
  license?: string;
  compatibility?: string;
  version?: string;
  author?: string;
  metadata?: Header;
  /** Every field that is not typed above, or whose value did not fit its type, as written. */
  extra?: Header;
}

/** A switch that a person set for a skill, outside its own file. A catalog applies it. */
export interface SkillOverride {
  state: Exclude<SkillState, "on">;
  /** Names the setting and its file, for messages. */
  setBy: string;
  /** If true, the override also applies to skills of the same name that a convention finds in other folders. */
  coversCopies?: boolean;
}

/** Instructions that an agent can load on demand. */
export interface Skill extends SkillFields {
  name: string;
  description: string;
  /** Where the skill is, for people and for agents that read files. */
  path?: string;
  /** The folder that holds its scripts and references. Leave it out unless the agent's own tools can open it. */
  folder?: string;
  /** The name of the `FileSystem` that `folder` is in, unless that is the local disk. */
  fileSystem?: string;
  /** Skills with the same identity are one skill reached twice. For a file, its real path. */
  identity?: string;
  /** Other names for the skill. A skill's real name takes precedence over an alias. */
  aliases?: string[];
  /**
   * A name based on the skill's location, such as `back:test`. The skill is listed under it if its `name` is taken by
   * another skill that has a `placeName`, or, for a remote skill, by any other skill.
   */
  placeName?: string;
  override?: SkillOverride;
  /** Set on a skill that an MCP server offers. Such a skill never shadows another, and a session guards its use. */
  remote?: RemoteSkill;
  /** The line of its file on which the body starts. */
  bodyLine?: number;
  /** Set to false if bodies are costly to fetch. A search then does not read the body to index its beginning. */
  indexBody?: boolean;
  /** Returns the text below the header. In each method, `signal` aborts when the result is no longer needed. */
  body(options?: { signal?: AbortSignal }): Promise<string>;
  /** The whole text of its file, header and all. With it, a skill that is served over MCP keeps its header as written. */
  fileText?(options?: { signal?: AbortSignal }): Promise<string>;
  /**
   * Lists the skill's other files in a stable order, as `/`-separated paths relative to its folder. `onGap` is called
   * with the reason if some are left out.
   */
  files?(options?: { signal?: AbortSignal; onGap?(reason: string): void }): Promise<string[]>;
  /**
   * Reads one of the paths from `files()`. Rejects for a missing file, and for a path that leaves the folder.
   * `maxBytes` overrides the source's own size limit.
   */
  readFile?(path: string, options?: { signal?: AbortSignal; maxBytes?: number }): Promise<Uint8Array>;
}

/** Who put a skill there. `project` is the one untrusted scope, since its files can come with a clone. */
export type SkillScope = "inline" | "host" | "managed" | "project" | "user" | "bundled" | "custom";

/** Where a skill came from. Its source sets this, and its file cannot. */
export interface SkillOrigin {
  /** The source's name. */
  source: string;
  scope: SkillScope;
  /** The convention under which it was found, such as `all` or `mew`. */
  convention?: string;
  /** The tool whose folder it lies in, such as `claude` for `.claude/skills` under any convention. */
  owner?: string;
  /** How the skill is run, if `convention` and `owner` name no known profile. `skillDialect` resolves any origin. */
  dialect?: SkillDialect;
}

/** A skill in a catalog. */
export interface CatalogSkill extends Skill {
  origin: SkillOrigin;
}

/** Something that was meant as a skill and could not be loaded, or is turned off. */
export interface RefusedSkill {
  name: string;
  path?: string;
  reason: string;
  /** True if the skill is valid, but a setting turns it off. */
  isSwitchedOff?: boolean;
}

/** What a source found. */
export interface LoadedSkills {
  /** In a stable order. Of two with one name, the earlier wins. */
  skills: Skill[];
  diagnostics?: Diagnostic[];
  /** Each of these also has an error among the diagnostics. */
  refused?: RefusedSkill[];
  /** Some skills could not be reached this time. The catalog uses these, and loads the source again soon. */
  isPartial?: boolean;
  /** The MCP servers that may have more skills than they list, which `find` can ask for. */
  servers?: string[];
}

/** How to look for a skill that no source has given yet. */
export interface FindOptions {
  signal?: AbortSignal;
  /** Return false for an MCP server that must be neither started nor queried. */
  allowsServer?(server: string): boolean;
}

/** A plugin that finds skills. */
export interface SkillSource {
  name: string;
  /** Default: `custom`. */
  scope?: SkillScope;
  convention?: string;
  owner?: string;
  /** How its skills are run. Default: as the profiles of `convention` and `owner` say. */
  dialect?: SkillDialect;
  /** Loads the skills. Reports a bad skill as a diagnostic and continues. `signal` aborts if the load is abandoned. */
  load(options?: { signal?: AbortSignal }): Promise<LoadedSkills>;
  /** Calls `onChange` whenever `load()` may give something new. Returns a function that stops it. */
  subscribe?(onChange: () => void): () => void;
  /**
   * Whether `load()` would now find a new skills folder in an ancestor of this absolute path. It is for locations that
   * are too costly to watch. A host calls it when the agent touches a file, and refreshes if it is true.
   */
  hasNewSkillsFor?(path: string): Promise<boolean>;
  /**
   * Called for a name that the catalog lacks. Resolves with the name or alias under which the next `load()` returns
   * that skill, or with undefined. Rejects with the reason if the skill could be this source's but is unavailable.
   */
  find?(name: string, options?: FindOptions): Promise<string | undefined>;
}
