import type { AssembleOptions, Prompt } from "@saddlery/agents-md";
import type { Client } from "@saddlery/clients";
import type {
  Diagnostic,
  ElicitationHandler,
  Json,
  ListOptions,
  McpServerConfig,
  SubagentRequest,
  SubagentRunner,
  TemplateContext,
  TemplateRenderer,
  Tool,
  ToolResult,
  ToolSource,
  Workspace,
} from "@saddlery/contracts";
import type { Pool, PoolOptions } from "@saddlery/mcp-client-pool";
import type { LoadOptions, ServerEntry } from "@saddlery/mcp-config";
import type { LoadedPlugin, PluginFormat } from "@saddlery/plugins";
import type { Role, RoleSource, SelectionStore, SelectOptions } from "@saddlery/roles";
import type { Catalog, CatalogOptions, CatalogSkill, InlineSkill, SkillSource } from "@saddlery/skills-core";
import type { ConventionOptions } from "@saddlery/skills-fs";
import type { SkillSession, SkillSessionOptions } from "@saddlery/skills-session";
import type { RendererOptions } from "@saddlery/skills-template";
import type {
  CallOptions,
  Consent,
  Policy,
  PolicyOptions,
  Registry,
  RegistryOptions,
} from "@saddlery/tool-registry";
import type { Settings, StoreTarget } from "@saddlery/workspace";
import type { Report, ReportOptions } from "./report/types.js";

/** The settings that name clients. `createHost` takes a profile in place of each name. */
export interface ClientChoices {
  convention?: Client;
  permissionsFrom?: Client[];
}

/**
 * Options for `createHost`. The fields inherited from `Settings` are merged with the settings files. Where a setting
 * takes a single value, the option wins.
 */
export interface HostOptions extends Settings, Pick<RegistryOptions, "tools" | "consent" | "middleware"> {
  workspace: Workspace;
  inlineSkills?: InlineSkill[];
  /** The tool whose folder holds the project's settings, such as `.saddlery/`. Default: `saddlery`. */
  store?: StoreTarget["store"];
  /** Treat everything that the project asks for as approved, for the life of this host. */
  trustProject?: boolean;
  /** Follow changes to skills, servers, approvals and permissions. Default: true. */
  watch?: boolean;
  /** Whose server configs are read. Default: those of `clientNames`. */
  clients?: LoadOptions["clients"];
  /** Changes the approved, enabled servers before the pool gets them. */
  adaptServers?(servers: PoolOptions["servers"]): PoolOptions["servers"];
  /** `prompt` lists skills' paths in the system prompt, for an agent that reads files itself. Default: `tool`. */
  offerSkills?: "tool" | "prompt";
  invariants?: string[];
  /** More sources of skills. Their skills win over those that the convention finds. */
  skillSources?: SkillSource[];
  /** More sources of skills, with the lowest precedence: the project's and the user's skills win over them. */
  fallbackSkillSources?: SkillSource[];
  roleSources?: RoleSource[];
  /** Extra plugin formats, which are tried before the built-in ones. */
  pluginFormats?: PluginFormat[];
  toolSources?: ToolSource[];
  selector?: SelectOptions["selector"];
  askSelection?: SelectOptions["ask"];
  selectionStore?: SelectionStore;
  secretStore?: LoadOptions["secretStore"];
  /**
   * The size limit of the system prompt's instructions: the instruction files, and what a role, servers and skills
   * add. Default: the size of the files plus 256 KiB.
   */
  maxPromptBytes?: number;
  /**
   * Makes the runner for skills that run in a sub-agent (`context: fork`). The runner calls `open` to get the
   * sub-agent's session, which can do no more than its parent.
   */
  runner?(open: (request: SubagentRequest) => Promise<Session>): SubagentRunner;
  /** A catalog, pool, policy or renderer to use instead of the host's own. Closing the host does not close it. */
  catalog?: Catalog;
  pool?: Pool;
  policy?: Policy;
  renderer?: TemplateRenderer;
  /** This and the following options are passed on to the components that the host creates. */
  discoveryOptions?: ConventionOptions;
  poolOptions?: Partial<PoolOptions>;
  promptOptions?: AssembleOptions;
  catalogOptions?: Omit<CatalogOptions, "sources">;
  configOptions?: Pick<LoadOptions, "maxBytes" | "maxServers">;
  policyOptions?: Pick<PolicyOptions, "subjects" | "safeVariables">;
  rendererOptions?: RendererOptions;
  /** Options for each session's tool registry. Its `tools`, `sources` and `middleware` come after the host's. */
  registryOptions?: Omit<RegistryOptions, "policy" | "grants" | "workspace" | "sessionId">;
  /**
   * Options for each session's skills. `policy` is always the host's. A `state` applies only to the first session.
   */
  skillOptions?: Partial<Omit<SkillSessionOptions, "policy">>;
  templateContext?: TemplateContext;
}

/** How one conversation is set up. */
export interface SessionOptions {
  role?: string | Role;
  /** Mandatory skills. A missing one is an error. */
  skills?: string[];
  /** The flow that this session belongs to. Selections are saved per flow and role. Default: `default`. */
  flow?: string;
  /** Helps a selector choose. */
  task?: string;
  /** The model to use. It overrides the model of the role and of the settings. */
  model?: string;
  /**
   * `skillDirs`, `agentDirs` and `inlineSkills` are for this session alone, and are read once. They win over the
   * host's. A role's allowlist applies to them too.
   */
  skillDirs?: string[];
  agentDirs?: string[];
  inlineSkills?: InlineSkill[];
  /**
   * Hides the skills and servers for which the predicate returns false, such as those that the agent already has.
   * `skill` does not hide mandatory skills. The filter is not a permission check, and is not saved in the state.
   */
  filter?: { skill?(skill: CatalogSkill): boolean; server?(name: string): boolean };
  /** Default: that of `state`, or else a random one. */
  id?: string;
  /** A result of `saveState()`, to resume that conversation. Its saved options apply unless you pass them again. */
  state?: SessionState;
  /** Replaces the host's `consent` handler for this session and its sub-agents. */
  consent?: Consent;
  /** Gets the questions that servers ask during this session's calls. It needs `poolOptions.elicitation`. */
  onElicit?: ElicitationHandler;
  signal?: AbortSignal;
}

/**
 * A saved conversation. Store it unchanged, and where only your backend can write, because it determines what the
 * session may do.
 */
export type SessionState = { [field: string]: Json };

/** The role, model, skills and servers that a session got. An absent list means that all are allowed. */
export interface Configuration {
  role?: Role;
  model?: string;
  skills?: string[];
  servers?: string[];
}

/**
 * A diagnostic to show to the user. A `role-configured` notice also carries the effective model, skills and servers.
 */
export interface Notice extends Diagnostic {
  configuration?: Configuration;
}

/** One conversation. */
export interface Session
  extends Pick<Catalog, "addSkill" | "removeSkill" | "skillNames">,
    Pick<SkillSession, "beginTurn" | "endTurn" | "pruneHistory"> {
  /** Requests for consent carry it. A sub-agent has its parent's. */
  readonly id: string;
  readonly configuration: Configuration;
  readonly registry: Registry;
  readonly skills: SkillSession;
  /** Builds the system prompt from instruction files, the role's prompt, server instructions and mandatory skills. */
  systemPrompt(): Promise<string>;
  /** The instruction files behind the system prompt. */
  instructions(): Prompt;
  /** Returns the usage instructions of this session's servers, as far as they are known. It does not start a server. */
  serverInstructions(): { server: string; text: string }[];
  tools(options?: ListOptions): Promise<Tool[]>;
  tool(name: string, input: unknown, context?: CallOptions): Promise<ToolResult>;
  /** The instructions that apply to a path and have not been given yet. Empty if there are none. */
  onFileTouched(path: string): Promise<string>;
  /**
   * Returns the text to add back to the context after a compaction: the nested instructions so far, this turn's skills,
   * and the updates to the tools. If you pass `messages`, in any format, it returns only the instructions and skills
   * that are missing from them.
   */
  reinject(options?: { messages?: readonly unknown[] }): Promise<string>;
  /**
   * The session's state as JSON, without the messages. With `consent`, it includes what the user has allowed for
   * the session.
   */
  saveState(options?: { consent?: boolean }): SessionState;
  /** Returns all of the session's notices so far, without duplicates. */
  diagnostics(): Notice[];
  /** @deprecated Use `diagnostics()`, which gives the same. */
  notices(): Notice[];
  /** Gives the notices so far, then each new one. Returns a function that stops it. */
  subscribe(onNotice: (notice: Notice) => void): () => void;
  close(): void;
}

/** What all conversations in a workspace share. */
export interface Host {
  readonly catalog: Catalog;
  readonly pool: Pool;
  readonly policy: Policy;
  /**
   * The servers from the config files and from the options. For the latter, `client` is `host` and `path` is
   * empty.
   */
  servers(): ServerEntry[];
  /** All plugins, including disabled ones. Saddlery never runs their hooks, but your program may. */
  plugins(): LoadedPlugin[];
  /** What is amiss in the settings, server configs and plugins. */
  diagnostics(): Diagnostic[];
  /** The options and both settings files, merged. */
  settings(): Settings;
  roles(): Promise<{ roles: Role[]; diagnostics: Diagnostic[] }>;
  createSession(options?: SessionOptions): Promise<Session>;
  /**
   * Reports what an agent gets in this workspace, what is left out and why, and the cost in tokens. It makes no
   * selection for a role, and saves nothing.
   */
  report(options?: ReportOptions): Promise<Report>;
  /** Calls back whenever a report may have changed, often in bursts. Returns a function that stops it. */
  subscribe(onChange: () => void): () => void;
  /**
   * The stores and config options that this host reads. A program that edits settings should write to the same
   * ones.
   */
  storage(): Pick<HostOptions, "store" | "clients" | "secretStore" | "configOptions"> & {
    selectionStore: SelectionStore;
  };
  /**
   * Connects to a server once, using `poolOptions` and `adaptServers`, and gives its tool names. It can be passed
   * as the `verify` option of a config edit.
   */
  verifyServer(name: string, config: McpServerConfig, options?: { signal?: AbortSignal }): Promise<string[]>;
  /**
   * Reads skills, plugins, settings and server configs again, and retries servers that have failed. Unless
   * `waitForServers` is false, it waits for starting servers, for at most the pool's `graceMs`.
   */
  refresh(options?: { waitForServers?: boolean }): Promise<void>;
  close(): Promise<void>;
}
