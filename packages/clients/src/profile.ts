import type { InstructionsProfile } from "./facets/instructions.js";
import type { McpProfile } from "./facets/mcp.js";
import type { PermissionsProfile } from "./facets/permissions.js";
import type { PluginFormatProfile, PluginInstallsProfile } from "./facets/plugins.js";
import type { RolesProfile } from "./facets/roles.js";
import type { SkillsProfile } from "./facets/skills.js";
import type { ScopedPlace } from "./place.js";

/**
 * All that Saddlery knows of one client, as plain data. A client is an agent program, such as Claude Code or
 * Codex. A part that is left out is one that the client does not have.
 */
export interface ClientProfile {
  name: string;
  /**
   * The name used for its skill convention, for its instructions preset and in a skill's `origin`. Default:
   * `name`.
   */
  shortName?: string;
  /** Other names that `findProfile` accepts for it. */
  aliases?: readonly string[];
  /** The client's display name, as used in messages. Default: `name`. */
  title?: string;
  /**
   * The client's settings files, highest precedence first. A file is TOML if it ends in `.toml`, and otherwise JSON.
   */
  settings?: readonly ScopedPlace[];
  skills?: SkillsProfile;
  instructions?: InstructionsProfile;
  roles?: RolesProfile;
  mcp?: McpProfile;
  permissions?: PermissionsProfile;
  /** The folders that it installs plugins in. */
  plugins?: readonly ScopedPlace[];
  pluginInstalls?: PluginInstallsProfile;
  pluginFormat?: PluginFormatProfile;
  /** Set if the client keeps settings, secrets and skills in `.<name>/`, in the format of Saddlery's own store. */
  store?: {
    /** It has a store for the user too, beside the project's. */
    hasUserScope?: boolean;
    /** The client keeps other keys in the same settings file, so unknown keys are not mistakes. */
    isShared?: boolean;
    /** No role has a skill or a server until it is chosen. */
    choosesPerRole?: boolean;
  };
  /** How the client behaves when it connects to an MCP server, such as `saddlery serve`. */
  asMcpClient?: {
    /** The `name` in its `clientInfo`. */
    announcesAs?: string;
    /** How long the client waits for a server's tools before it sends its first model request without them. */
    patienceMs?: number;
    /** The client drops a tool whose name a model's API would refuse. Other clients shorten the name. */
    skipsUnfitNames?: boolean;
  };
}
