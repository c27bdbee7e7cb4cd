import type { PromptCache } from "@saddlery/agents-md";
import type { TemplateRenderer } from "@saddlery/contracts";
import type { SkillPolicy } from "@saddlery/skills-session";
import type { Host, HostOptions, Notice, Session } from "./types.js";

/** What a host shares with its sessions. */
export interface Shared {
  host: Host;
  options: HostOptions;
  renderer: TemplateRenderer;
  /** Returns a getter for the skill policy of a session whose limits add the deny rules `denied`. */
  skillPolicy(denied: readonly string[]): () => SkillPolicy | undefined;
  /** Loads the skills that have appeared in the folders above an absolute path. */
  findSkillsFor(path: string): Promise<void>;
  /** The open sessions, each with the function that takes note of its parts' diagnostics. */
  sessions: Map<Session, () => void>;
  isClosed(): boolean;
  noticeKeys: WeakMap<Notice, string>;
  promptCache: PromptCache;
}
