import type { JsonSchema } from "@saddlery/contracts";
import type { Session } from "../types.js";

/** What the suite checks of an adapter. */
export type Ability =
  | "prompt"
  | "skills"
  | "commands"
  | "tools"
  | "images"
  | "approval"
  | "restart"
  | "own-tools"
  | "nested-instructions"
  | "deferred-tools"
  | "long-results"
  | "abort";

/** What the suite gives a driver to make an agent from. */
export interface HarnessSetup {
  session: Session;
  /**
   * The URL of a scripted model. It serves Anthropic's Messages, OpenAI's Chat Completions and Responses, and Gemini's
   * API.
   */
  modelUrl: string;
  /** `cwd` is the project folder, and `home` is an empty folder for the harness's own files. Both survive a restart. */
  cwd: string;
  home: string;
  /** Give these to the harness as its own instructions. */
  instructions: string;
  /** Register this as a native tool of the harness, in the way that the harness usually defines tools. */
  ownTool: {
    name: string;
    description: string;
    inputSchema: JsonSchema;
    run(input: { path: string }): string;
  };
  /** Whether the adapter must put the harness's own tools under the policy. */
  guard: boolean;
}

/** An agent of the harness under test, with the adapter installed. */
export interface HarnessAgent {
  /**
   * Sends a user's message, and resolves when the model has given its last answer. Each approval that the harness
   * requests goes to `ask`.
   */
  send(
    text: string,
    user: { signal: AbortSignal; ask(call: { name: string; input: unknown }): boolean },
  ): Promise<void>;
  /** Sends a message, stops at the first approval request, and returns the run as the harness serializes it. */
  pause?(text: string): Promise<string>;
  /** Resumes a run that another agent instance paused, answering its approval request with `approved`. */
  resume?(saved: string, approved: boolean): Promise<void>;
  close?(): unknown;
}

/** Connects the conformance suite to an adapter and its harness. */
export interface HarnessDriver {
  open(setup: HarnessSetup): HarnessAgent | Promise<HarnessAgent>;
  /** The name that permission rules must use for `ownTool`, if the harness renames it. */
  ownToolName?: string;
  /** What the harness cannot do, and why. Those cases are marked to be skipped. */
  cannot?: Partial<Record<Ability, string>>;
}

/** One conformance check. Register it with any test runner as `test(name, run)`, unless `skip` is set. */
export interface HarnessCase {
  name: string;
  ability: Ability;
  /** Why this harness cannot pass it. */
  skip?: string;
  /** Runs the check. Rejects with an error that describes what the adapter got wrong. */
  run(): Promise<void>;
}
