import type { GatedRouter, ListOptions, ToolSubject } from "../tools/tool.js";

interface History {
  messages?: readonly unknown[];
}

/** What an adapter uses of a conversation. A host's session fits. */
export interface HarnessSession {
  registry?: GatedRouter;
  systemPrompt(): Promise<string>;
  onFileTouched?(path: string): Promise<string>;
  beginTurn?(input: string, options?: { signal?: AbortSignal }): Promise<{ text: string }>;
  reinject?(options?: History): Promise<string>;
  skillNames?(): string[];
  skills?: { reinject(): Promise<string>; askBeforeRemoteSkills?(): void };
}

/** The parts of a conversation, for a program that has no host. Give those that you have. */
export interface HarnessParts {
  /** From `createRegistry`. It brings the tools and the policy. */
  registry?: GatedRouter & { updates?(options?: { again?: boolean }): Promise<string> };
  /** From `assemblePrompt`. */
  prompt?: {
    text: string;
    onFileTouched?(path: string): Promise<{ text: string }>;
    reinject?(options?: History): { text: string };
  };
  /** From `createSkillSession`. It must be one of the registry's sources too. */
  skills?: {
    pinnedPrompt(): Promise<string>;
    beginTurn(input: string, options?: { signal?: AbortSignal }): Promise<{ text: string }>;
    reinject(options?: History): Promise<string>;
    askBeforeRemoteSkills?(): void;
  };
}

/** The input of every adapter. It represents one conversation, so do not share it between conversations. */
export type HarnessSource = HarnessSession | HarnessParts;

/** The options of every adapter. The default `provider` is `openai`, whose limits the others accept too. */
export interface HarnessOptions extends Pick<ListOptions, "provider" | "maxTools"> {
  /** Puts the harness's own tools under the policy: all of them, or those with these names. Default: none. */
  guard?: boolean | readonly string[];
  /**
   * Maps the name of a harness's own tool to the input fields that rules check, and whose paths load nested
   * instructions. Default: fields with the usual names, such as `path` and `file_path`.
   */
  subjects?: Record<string, ToolSubject>;
  /** Maps the name of a harness's own tool to a standard name, such as `Edit` or `Bash`, whose rules also apply. */
  aliases?: Record<string, string>;
  /** Turns a path in the input of a harness's own tool into the workspace's, as for a sandbox that mounts it elsewhere. */
  resolvePath?(path: string): string;
  /**
   * Whether the model's API accepts images in tool results. If not, each image is replaced by a text note. Default:
   * inferred from the model where the adapter can do so.
   */
  images?: boolean;
}
