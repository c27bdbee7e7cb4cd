import type { Evidence, Place, ScopedPlace } from "../place.js";
import type { McpDialect } from "./mcp-dialect.js";

export type * from "./mcp-dialect.js";

/**
 * One segment of the path to a value in a config file: a literal key, a place whose path is the key, or the server's
 * name.
 */
export type McpKey = string | Place | { server: "name" | "lowercase-name" };

/** A file that holds servers. It is TOML if it ends in `.toml`, and else JSON with comments. */
export interface McpLocation extends ScopedPlace {
  /** Where its servers are, if not under the profile's `key`. */
  key?: readonly McpKey[];
  /**
   * Whether a new server may be written here. It goes to the first such file of its scope that exists, or to the
   * last if none exists. Default: true, unless the scope is `managed`.
   */
  takesNew?: boolean;
  /**
   * - `named`: its servers load only for a caller that names this client. Its off switches always count.
   * - `unnamed`: the client itself does not look here, so its servers load only for a caller that names no clients.
   * - `never`: the client has conditions that Saddlery cannot check, so its servers are only reported.
   *
   * A file that two locations share is read if either says so.
   */
  onlyIf?: "named" | "unnamed" | "never";
  /** If this file exists, all later locations are ignored. */
  exclusive?: boolean;
  /** If the place stands for several folders, the outermost has the highest precedence. */
  farthestFirst?: boolean;
}

/** A value outside a server's entry that can turn the server off. */
export interface McpSwitch {
  /** The files that hold the switch. Default: the file that holds the server. */
  files?: readonly Place[];
  key: readonly McpKey[];
  /** `enabled`, `disabled`: a boolean. `deny-list`, `allow-list`: a list of names, or a map by name; an empty allow-list allows all. */
  kind: "enabled" | "disabled" | "deny-list" | "allow-list";
  /** Limits the switch to servers of this scope. */
  scope?: "project" | "user";
  /** The names in its list may hold `*` and `?`. */
  wildcards?: boolean;
  /**
   * A note to show on disabling a server of that scope. It explains a switch that affects more projects, or fewer,
   * than the server's entry does.
   */
  notes?: { project?: string; user?: string };
}

/** How a client finds and reads MCP servers. Only `locations` is needed for the usual `mcpServers` map. */
export interface McpProfile {
  evidence?: Evidence;
  /** Highest precedence first. */
  locations: readonly McpLocation[];
  /** Where in a file the map of servers is. A list goes down several levels. Default: `mcpServers`. */
  key?: string | readonly string[];
  /** A file may be the map itself, with no `key` around it. */
  keyIsOptional?: boolean;
  /** A file may keep its map one level further down, under this `key`, with entries that differ as `dialect` says. */
  nested?: { key: string; dialect: McpDialect };
  /** How an entry is written. A name means that client's dialect. */
  dialect?: string | McpDialect;
  /**
   * The servers are a list in a settings file, with their values in `secrets.json`, and `key` and `dialect` do
   * not apply. `basic` is A-Society's store, and `full` holds every field.
   */
  store?: "basic" | "full";
  /**
   * What becomes of entries of one name in several files.
   *
   * - `replace`, the default: the first is taken whole.
   * - `fields`: they are merged, key by key. An entry need not be complete.
   * - `fields-if-complete`: the same, but of an entry with no command or URL, only its `flag` counts.
   */
  merge?: "replace" | "fields" | "fields-if-complete";
  /** Where a project's server starts: in the `base` folder of its file, which is the default, or in `cwd`. */
  startsIn?: "base" | "cwd";
  /** Disabling uses the dialect's `flag`, or else the first of these. With neither, it is refused. */
  switches?: readonly McpSwitch[];
  /**
   * Allow and deny lists, under the keys `allowed` and `denied` of `files`. Each rule has a `serverName`, a
   * `serverCommand` or a `serverUrl`, and the files' lists are joined. A server is off if a deny rule matches it, or if
   * there is an allow list and none of its rules matches.
   */
  rules?: { files: readonly ScopedPlace[]; allowed: string; denied: string };
  /** Files that people put servers in, though the client does not look there. Those servers are reported. */
  mistakenFiles?: readonly Place[];
  /** Keys beside the map that restrict servers or their tools in ways that Saddlery does not apply. They are reported. */
  unappliedKeys?: readonly string[];
}
