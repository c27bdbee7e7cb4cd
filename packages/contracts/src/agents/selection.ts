/** A kind of thing that can be chosen for a role. */
export type Dimension = "models" | "skills" | "servers";

/** A model, skill or server that can be chosen. */
export interface Candidate {
  name: string;
  description: string;
}

/** The chosen names for each dimension. Only the first entry of `models` is used. */
export type Selection = Partial<Record<Dimension, string[]>>;

/** A role that needs configuring. */
export interface SelectionRequest {
  role: Candidate;
  /** The task that the role is about to be given. */
  task?: string;
  /** Only the dimensions that are still to be decided. */
  candidates: Partial<Record<Dimension, Candidate[]>>;
}

/** A plugin that chooses the model, skills and servers for a role. */
export interface Selector {
  name: string;
  /**
   * Resolves with a selection, or with a model's raw reply that contains it as JSON. If the reply is unusable, `select`
   * is called again with a `correction` that holds the reply and the problem.
   */
  select(
    request: SelectionRequest,
    options: { correction?: { reply: string; problem: string }; signal?: AbortSignal },
  ): Promise<Selection | string>;
}
