import type {
  Diagnostic,
  Ranker,
  SubagentRunner,
  TemplateContext,
  TemplateRenderer,
  ToolGrants,
  ToolSource,
} from "@saddlery/contracts";
import type { Catalog, CatalogSkill, RemoteSkillId, SubagentType } from "@saddlery/skills-core";
import type { Listing } from "./listing/listing.js";

/** What a session needs of a permission policy. The one from `createPolicy` fits. */
export interface SkillPolicy {
  check(
    toolName: string,
    input: unknown,
  ): Promise<{ decision: "allow" | "ask" | "deny"; reason: string; rule?: string }>;
}

/**
 * A plugin that puts skills' files where the agent's shell can reach them: in a local folder or a sandbox.
 * The session chooses and checks every path, and never deletes anything.
 */
export interface SkillFileWriter {
  name: string;
  /** An absolute path, as the agent sees it. Each skill gets a folder in it, named for the skill and its content. */
  folder: string;
  /** Writes a file below `folder`, with any missing folders. `executable`: it starts with `#!`. */
  writeFile(
    path: string,
    bytes: Uint8Array,
    options: { executable: boolean; signal?: AbortSignal },
  ): Promise<void>;
  /** A skill with more files is not copied. Default: 5,000. */
  maxFiles?: number;
  /** A skill with more bytes is not copied. Default: 128 MiB. */
  maxBytes?: number;
}

/** How skills behave in one conversation. */
export interface SkillSessionOptions {
  catalog: Catalog;
  /** Renders `template: true` bodies, if there is also a `templateContext`. */
  renderer?: TemplateRenderer;
  /**
   * The values for templates. Without it, templated bodies stay unrendered. A function is called at each activation.
   */
  templateContext?:
    | TemplateContext
    | (() => TemplateContext | undefined | Promise<TemplateContext | undefined>);
  /**
   * The registry's policy. With it, `Skill(name)` rules also hold for commands, mandatory skills and listings,
   * and `Read` rules for a skill's files. A function is asked at each use.
   */
  policy?: SkillPolicy | (() => SkillPolicy | undefined);
  /** Runs skills that ask for a sub-agent (`context: fork`). Without a runner, activating one is an error. */
  runner?: SubagentRunner;
  /** A second ranker for `search_skills`. Its ranking is merged with the built-in one. */
  ranker?: Ranker;
  /** Mandatory skills. They stay active in every turn, and `pinnedPrompt()` gives their text. */
  pinned?: readonly string[];
  /** Default: `skill`. */
  toolName?: string;
  /** Default: 8,000. */
  maxListingTokens?: number;
  /**
   * Whether the agent's own tools can open a skill's `folder`. Where they cannot, as for every skill without
   * a `folder`, its files come through `read_skill_file` and the `fileWriter`. Default: only on the
   * local disk.
   */
  canOpenFiles?: boolean | ((skill: CatalogSkill) => boolean);
  /** Copies a skill's files when it is loaded, if the agent cannot open them, so that its scripts can run. */
  fileWriter?: SkillFileWriter;
  /** How many characters `read_skill_file` gives at once. Default: 20,000. */
  maxFilePageLength?: number;
  /** The largest image that `read_skill_file` returns, in bytes. Default: 3,750,000. */
  maxImageBytes?: number;
  /** How many sub-agents deep this conversation is. Default: 0. */
  depth?: number;
  /** The limit on nested sub-agents. Default: 3. */
  maxDepth?: number;
  /** Replaces `${CLAUDE_PROJECT_DIR}` in a skill's text. The prefixes `SESHAT_` and `SADDLERY_` work too. */
  projectDir?: string;
  /** Replaces `${CLAUDE_SESSION_ID}` in a skill's text, with the same prefixes. */
  sessionId?: string;
  /** While skills with `allowed-tools` are active, `grants()` permits only those tools. Default: false. */
  enforceActiveSkillToolRestrictions?: boolean;
  /** Which active skills may have their `allowed-tools` run without asking. Default: none. */
  preApprove?(skill: CatalogSkill): boolean;
  /**
   * Whether the user has approved this version of an MCP server's skill. Until then, its `allowed-tools` and
   * `context: fork` are ignored, and `grants()` makes every call that may run code ask. Default: none is approved.
   */
  isApproved?(skill: Required<RemoteSkillId>): boolean | Promise<boolean>;
  /**
   * Returns why a skill cannot be used now, such as a missing server from its `mcpServers`. The skill is then listed as
   * unavailable, and activating it fails.
   */
  unavailable?(skill: CatalogSkill): string | undefined;
  /** For a host that does not track turns: every activation returns the whole text, and none is remembered. */
  stateless?: boolean;
  /** Wraps each permitted activation, for tracing for example. It must return the result of `run`. */
  aroundActivation?(skill: CatalogSkill, run: () => Promise<Activation>): Promise<Activation>;
  /** From `saveState()`, to go on with a conversation. */
  state?: SkillSessionState;
}

/** Who activates a skill, and with what. */
export interface ActivateOptions {
  args?: string;
  /**
   * Who activates the skill. `disable-model-invocation` applies to `model`, and `user-invocable` to `user`. Default:
   * `host`, to which neither applies.
   */
  by?: "model" | "user" | "host";
  /** Gives the whole text and does not make the skill active. Use it when the text goes into another conversation. */
  stateless?: boolean;
  signal?: AbortSignal;
}

/** What an activation gives the model. */
export interface Activation {
  name: string;
  /**
   * What `text` holds. `inline`: the instructions. `fork`: a sub-agent's answer. `repeat`: a notice that the skill is
   * already loaded.
   */
  kind: "inline" | "fork" | "repeat";
  text: string;
}

/** The start of a turn. */
export interface Turn {
  /** The user message to send: the text of the skill that the input invoked, if any, followed by the input. */
  text: string;
  activation?: Activation;
}

/** An MCP server's skill whose text is in the conversation. */
export interface HeldSkill extends RemoteSkillId {
  name: string;
  /** The turn in which it was loaded. Absent if its text is never pruned. */
  turn?: number;
}

/** A conversation's skills, as JSON. */
export interface SkillSessionState {
  version: 1;
  turn: number;
  active: { name: string; args: string }[];
  pinned: string[];
  /** The servers' skills whose text is in the conversation. Absent if there are none. */
  remote?: HeldSkill[];
}

/** Skills in one conversation, and the source of the `skill`, `search_skills` and `read_skill_file` tools. */
export interface SkillSession extends ToolSource {
  diagnostics(): Diagnostic[];
  subscribe(onChange: () => void): () => void;
  /** The description of the `skill` tool, and what was cut from it. `maxTokens` can lower `maxListingTokens`. */
  listing(options?: { maxTokens?: number }): Listing;
  /** Names, descriptions and paths for the system prompt of an agent that reads files itself. */
  promptSection(): Listing;
  /** The text of the mandatory skills, for the system prompt. Rejects if one is missing. */
  pinnedPrompt(): Promise<string>;
  /** The skills that people can invoke. */
  commands(): CatalogSkill[];
  /** The sub-agent types that skills define with `agent:`. */
  subagentTypes(): SubagentType[];
  /** What the model could find with `search_skills`, best first. An empty query matches all, by name. */
  search(query: string, options?: { limit?: number; signal?: AbortSignal }): Promise<CatalogSkill[]>;
  activate(name: string, options?: ActivateOptions): Promise<Activation>;
  /** A skill's text as it is written, without activating it. */
  body(name: string, options?: Pick<ActivateOptions, "by" | "signal">): Promise<string>;
  /** Lists the paths that `readFile` accepts. `onGap` is called with the reason if the source could not list some. */
  files(
    name: string,
    options?: Pick<ActivateOptions, "by" | "signal"> & { onGap?(reason: string): void },
  ): Promise<string[]>;
  /** Reads one of a skill's files: never one outside its folder, a private one, or one that the policy denies. */
  readFile(
    name: string,
    path: string,
    options?: Pick<ActivateOptions, "by" | "signal"> & { maxBytes?: number },
  ): Promise<Uint8Array>;
  /** Ends any open turn and starts the next. Activates the skill of `/skill name args` or `/name args`. */
  beginTurn(input: string, options?: { signal?: AbortSignal }): Promise<Turn>;
  endTurn(): void;
  /** The pinned skills, and those activated in this turn, unless a rule has come to deny them. */
  active(): CatalogSkill[];
  /**
   * Calls `onChange` whenever `active()` may give something new: as an activation starts or fails, and as a turn
   * ends. Returns a function that stops it.
   */
  subscribeToActive(onChange: () => void): () => void;
  /** Returns the permission changes from the active skills. Pass this function as the registry's `grants` option. */
  grants(): ToolGrants;
  /**
   * Call this if the agent can run code outside the registry. From then on, `grants()` requires consent before the
   * model loads a server's skill that the user has not approved. The harness adapters and `serve` call this.
   */
  askBeforeRemoteSkills(): void;
  /**
   * Returns a copy of a history, in any provider's format, with the skill bodies of earlier turns replaced by short
   * notes. No message or part is removed, so every tool call keeps its result. Pass the whole history: the session
   * stops guarding against a server's skill whose text is not in the copy.
   */
  pruneHistory<Message>(messages: readonly Message[]): Message[];
  /**
   * Returns the text of this turn's skills, marked as loaded earlier, to add to a compacted history. With `messages`,
   * it returns only the skills that are missing from them.
   */
  reinject(options?: { messages?: readonly unknown[] }): Promise<string>;
  saveState(): SkillSessionState;
}
