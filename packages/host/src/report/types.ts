import type { ManifestEntry } from "@saddlery/agents-md";
import type { Diagnostic, Dimension, Selection, ToolSearch } from "@saddlery/contracts";
import type { ServerStatus } from "@saddlery/mcp-client-pool";
import type { PluginSummary } from "@saddlery/plugins";
import type { Role } from "@saddlery/roles";
import type { CatalogSkill, RemoteSkillId } from "@saddlery/skills-core";
import type { Mode } from "@saddlery/workspace";

/** Chooses the agent that a report describes, and whether servers are started to learn their tools. */
export interface ReportOptions {
  /** Default: an agent without a role. */
  role?: string;
  /** The flow whose saved selections apply. Default: `default`. */
  flow?: string;
  /**
   * What happens to the agent's servers whose tools are not known yet. `wait`, the default, starts them and waits.
   * `start` starts them and reports them as starting. `skip` leaves them alone.
   */
  servers?: "wait" | "start" | "skip";
  signal?: AbortSignal;
}

/** A skill that the agent has. */
export interface ReportedSkill extends Pick<CatalogSkill, "name" | "description" | "path" | "origin"> {
  /** For a skill that an MCP server offers. */
  remote?: RemoteSkillId;
  /** The tokens of the skill's line in the listing, or 0 if it is not listed. */
  tokens: number;
  /** Reasons why the model cannot load the skill, each worded as a clause. Any one of them is enough. */
  obstacles: string[];
  /** Reasons why the model is less likely to load the skill, each worded as a clause. */
  hindrances: string[];
}

/** A configured server, whether the agent gets it or not. */
export interface ReportedServer {
  name: string;
  path: string;
  client: string;
  scope: "project" | "user";
  plugin?: string;
  state: ServerStatus["state"] | "waiting for approval" | "disabled";
  /** Why the server cannot start, as a clause that follows its name. Absent if it may start. */
  obstacle?: string;
  /** Why it failed, with the end of what it wrote to stderr. */
  error?: string;
  /** How many of its tools the agent has. */
  tools: number;
  /** The tokens of the server's tools, counting only those that the model sees. */
  tokens: number;
}

/** The token cost of one part of every request. The kind `wording` covers the text around the other parts. */
export interface Cost {
  kind: "instructions" | "role" | "server" | "skill" | "tool" | "wording";
  name: string;
  /** The server that a `server` cost belongs to. For such a cost, `name` is a tool's name or "instructions". */
  server?: string;
  tokens: number;
}

/** Something that exists in the workspace but does not reach the model, with the reason. */
export interface LeftOut {
  kind: "skill" | "server" | "tool" | "instructions" | "role" | "plugin";
  name: string;
  path?: string;
  reason: string;
}

/** A role that a session can take. */
export interface ReportedRole extends Pick<Role, "name" | "description" | "path" | "scope" | "skills"> {
  /** The role's saved selection in the report's flow. A dimension applies only while it has an automation mode. */
  selection: Selection;
}

/** A role's models, skills or servers: which ones it could have, and which ones it gets. */
export interface RoleDimension {
  mode?: Mode;
  /** The names of all available items that the role's file allows. */
  candidates: string[];
  /** The names that a session with this role gets. */
  given: string[];
  /** Names in the role's file or saved selection that are not among the candidates. */
  lost: string[];
  /** True if the dimension has a mode and candidates, but no selection has been made yet. */
  isPending: boolean;
}

/** The cost of the tools in the first request under one `toolSearch` mode. */
export interface ModeCost {
  mode: ToolSearch;
  /** How many tools the model sees. */
  listed: number;
  /** How many wait for a search. */
  searchable: number;
  tokens: number;
}

/**
 * What an agent gets, what is left out and why, and the cost in tokens. A report is plain JSON, and contains no stored
 * secret.
 */
export interface Report {
  /**
   * Set if a session would fail to open. The rest of the report then shows a session without the cause of the failure.
   */
  failure?: Diagnostic;
  /** The role's models, skills and servers. Set only when the report is about a role. */
  role?: { name: string; flow: string } & Record<Dimension, RoleDimension>;
  skills: ReportedSkill[];
  instructions: ManifestEntry[];
  servers: ReportedServer[];
  /** A plugin's `tokens` include its servers' tools. The same tokens are also counted in the other lists. */
  plugins: PluginSummary[];
  roles: ReportedRole[];
  /** Those that the model sees. */
  tools: { name: string; server?: string; tokens: number }[];
  systemPrompt: string;
  /** The estimated tokens that each request uses. */
  tokens: { prompt: number; tools: number; total: number };
  /** A breakdown of `tokens.total`. The entries add up to it. */
  costs: Cost[];
  leftOut: LeftOut[];
  /** The mode that the figures above are for. */
  toolSearch: ToolSearch;
  modes: ModeCost[];
  diagnostics: Diagnostic[];
}
