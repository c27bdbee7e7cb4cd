// What the page and its server say to each other.
import type {
  Diagnostic,
  Dimension,
  JsonSchema,
  McpServerConfig,
  McpTransport,
  Verdict,
} from "@saddlery/contracts";
import type { Report } from "@saddlery/host";
import type {
  InstallChoice,
  InstalledItem,
  InstallKind,
  InstallReview,
  InstallStatus,
} from "@saddlery/installer";
import type { Mode } from "@saddlery/workspace";

export type Scope = "project" | "user";

/** A variable or a header. */
export interface Row {
  key: string;
  value: string;
}

/**
 * The fields of a server that the form edits. Each stored secret is replaced by a placeholder, called a mark, such as
 * `[secret 2]`. Marks are numbered within each field.
 */
export interface ServerFields {
  transport: McpTransport;
  command: string;
  args: string[];
  env: Row[];
  cwd: string;
  url: string;
  headers: Row[];
}

/** What the page needs to act on a server. How the server is doing is in the report. */
export interface ServerControls {
  name: string;
  /**
   * Identifies the version of the server that is shown, so that no other version can be approved, changed or deleted.
   */
  revision: string;
  /** A description of what the server does, as lines of text. */
  details: string[];
  /** The display name of the client or plugin whose config defines the server. */
  owner: string;
  isEnabled: boolean;
  isApproved: boolean;
  canDisable: boolean;
  /** Absent for a server that is not edited here: a plugin's, or the host's own. */
  fields?: ServerFields;
  /**
   * A digest of each stored value, keyed by field, or as `env NAME` for a row. Unlike a secret's mark, it changes when
   * the value does.
   */
  digests: Record<string, string>;
  /** The page of a login that is under way. */
  loginUrl?: string;
}

/** A config that a new server can go to. */
export interface Destination {
  client: string;
  scope: Scope;
  owner: string;
}

/** Who chooses one dimension for a role. */
export interface ModeState {
  /** In the settings file that the page edits. */
  stored?: Mode;
  effective?: Mode;
  /** Which settings provide `effective`. Set only if it differs from `stored`. */
  setBy?: Scope | "host";
}

/** Everything that the page shows, except the report for a specific role, which is fetched separately. */
export interface PageState {
  root: string;
  home: string;
  /** Where new skills and modes go. */
  scope: Scope;
  /** For an agent without a role. */
  report: Report;
  servers: ServerControls[];
  /** The default comes first. */
  destinations: Destination[];
  modes: Record<Dimension, ModeState>;
  /** The folders that imported skills are in. */
  skillStores: { scope: Scope; path: string }[];
}

/** What adding and changing a server have in common. */
export interface ServerSaving {
  /** The operation's id, which a `cancel` request can name. */
  id: string;
  name: string;
  /** If true, the server is saved only after it has connected and listed its tools. */
  connect: boolean;
}

export interface NewServer extends ServerSaving, Pick<Destination, "client" | "scope"> {
  fields: ServerFields;
  /** What a pasted snippet sets besides the fields. */
  extra?: McpServerConfig;
  replace?: boolean;
}

export interface ServerChange extends ServerSaving {
  revision: string;
  changes: Partial<ServerFields>;
}

/** A server that was found in pasted text. */
export interface PastedServer {
  name: string;
  fields: ServerFields;
  extra: McpServerConfig;
  /** Set if the text asks for the user's own config. */
  scope?: "user";
  /** Descriptions of the parts of the pasted text that cannot be kept. */
  losses: string[];
}

/** What an action did. */
export interface Outcome {
  paths?: string[];
  diagnostics?: Diagnostic[];
  /** The names of the server's tools, if the action connected to one. */
  tools?: string[];
}

export interface ToolView {
  name: string;
  /** The tool's name on its own server. */
  title: string;
  description: string;
  inputSchema: JsonSchema;
}

/** The outcome of trying a tool: its result, or the policy's verdict if the call is denied or needs approval. */
export type ToolTrial = { verdict: Verdict } | { text: string; isError: boolean };

/**
 * Names to add to and remove from a role's selection. It is sent as a delta, so that two browser tabs do not overwrite
 * each other's changes.
 */
export interface SelectionChange {
  flow: string;
  role: string;
  dimension: Dimension;
  add?: string[];
  remove?: string[];
  /** Clears the selection, so that the dimension counts as not chosen yet. */
  reset?: boolean;
}

export type Installed = InstallStatus & { scope: Scope };

/** A request to install from `source`, or, if there is no `source`, to update the installed item called `name`. */
export interface InstallRequest {
  /** The operation's id, which later answers and a `cancel` request refer to. */
  id: string;
  kind: InstallKind;
  scope: Scope;
  source?: string;
  name?: string;
  force?: boolean;
}

/** Where an install stands. It waits at each question for an answer. */
export type InstallStep =
  | { step: "choose"; found: InstallChoice[] }
  | { step: "confirm"; reviews: InstallReview[]; diagnostics: Diagnostic[] }
  | { step: "done"; items: InstalledItem[]; diagnostics: Diagnostic[] };

export interface Failure {
  error: string;
  code?: string;
  /** The field of the form that it is about. */
  field?: "name" | keyof ServerFields;
}
