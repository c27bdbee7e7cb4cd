import type { Json } from "@saddlery/contracts";
import type { SkillFields } from "./skill.js";

/** Identifies one version of an MCP server's skill. This is what a user approves. */
export interface RemoteSkillId {
  /** The host's name for the server, and never the server's own. */
  server: string;
  /** The URI of the skill's SKILL.md. */
  uri: string;
  /** A hash of the header and of each file's URI and digest. Absent if the server generates the skill on demand. */
  version?: string;
}

/** A file as its server lists it. */
export interface RemoteSkillFile {
  /** Relative to the skill's folder, with `/`. */
  path: string;
  /** `sha256:` and 64 hexadecimal digits. */
  digest: string;
  size: number;
}

/** What an MCP server has said of a skill. */
export interface RemoteSkill extends RemoteSkillId {
  /**
   * Every name that the skill could be listed under as the server's other skills change. Deny and ask rules apply to
   * all of them.
   */
  names: string[];
  /** The header as the server listed it, with JSON values. */
  header: { [field: string]: Json };
  /** The skill's files, including SKILL.md. Absent if the server generates the skill on demand. */
  files?: RemoteSkillFile[];
  /** Header fields that take effect only once the user approves this version. They are not set on the `Skill`. */
  requests: Pick<SkillFields, "allowedTools" | "context" | "model" | "effort">;
}
