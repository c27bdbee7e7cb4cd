import type { Diagnostic } from "@saddlery/contracts";

/** The four layers, in the order of the prompt. */
export type Layer = "invariants" | "global" | "repository" | "turn";

/** Some instructions from a source. No source can give invariants. */
export interface Instruction {
  layer: "global" | "repository";
  text: string;
  /** Identifies the instruction in the prompt's `files` manifest. */
  path: string;
  /** The name shown to the model. Default: `path`. */
  label?: string;
  /** The folder or the globs that it is for. */
  governs?: string;
  /**
   * When the budget is short, instructions with a higher priority get their space first. Below 0, it gets only
   * what all others leave. Default: 0.
   */
  priority?: number;
  /** The most bytes of the text to keep, and the name of that limit for messages. */
  limit?: { bytes: number; name: string };
}

/** What became of one file. */
export interface ManifestEntry {
  path: string;
  layer: Instruction["layer"];
  /**
   * `waiting`: a rule that loads when a file that it is for is touched. `refused`: a file that cannot be used,
   * that a setting leaves out, or that loads only on request.
   */
  status: "loaded" | "cut" | "shadowed" | "duplicate" | "refused" | "waiting";
  reason?: string;
  /** The size of its text in the prompt. */
  bytes: number;
  tokens: number;
  /** The size of the text that did not fit the budget. */
  droppedBytes?: number;
}

/** What a source found. */
export interface LoadedInstructions {
  /** Least specific first, or else each with a `priority`. */
  instructions: Instruction[];
  /** The budget that the user's settings ask for. It applies if the host sets no `maxBytes`. */
  maxBytes?: number;
  /** The files that the source found but did not load. */
  skipped?: ManifestEntry[];
  diagnostics?: Diagnostic[];
  /** Gives what applies to a path and has not been given yet. */
  forPath?(path: string): Promise<LoadedInstructions>;
}

/** A plugin that finds instructions. */
export interface InstructionSource {
  name: string;
  load(options?: { signal?: AbortSignal }): Promise<LoadedInstructions>;
}

/** One part of a prompt. */
export interface Section {
  /** `preamble` tells the model how the layers relate. */
  layer: Layer | "preamble";
  path?: string;
  /** The section's text, including its enclosing tags. */
  text: string;
}

/** A prompt, and what went into it. */
export interface Prompt {
  /** The sections, with a blank line between them. Empty if there is nothing to say. */
  text: string;
  /** The parts of the prompt. Only the `turn` section depends on the turn; the others stay byte-identical. */
  sections: Section[];
  files: ManifestEntry[];
  diagnostics: Diagnostic[];
}

/** Which instructions a conversation has been given since it began, as JSON. It holds none of their text. */
export interface PromptState {
  version: 1;
  /** The touched paths that brought in instructions. */
  touched: string[];
  /** A hash of each instruction that was given. */
  given: string[];
}
