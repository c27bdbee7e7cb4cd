/** One piece of work for a sub-agent with a fresh history. */
export interface SubagentRequest {
  /** The name of the skill or sub-agent type that makes the request. */
  name: string;
  systemPrompt?: string;
  /** The first user message. */
  task: string;
  /** Default: the parent's. */
  model?: string;
  /** Rules that narrow the parent's tools and never widen them. If absent, all are allowed; if empty, none. */
  allowedTools?: string[];
  /** Rules for what the sub-agent may not use. */
  disallowedTools?: string[];
  /** The MCP servers that the skill needs. The sub-agent can use them for as long as it runs. */
  servers?: string[];
  maxTurns: number;
  /** 1 for a child of the main conversation. Give it to the child's own skill session. */
  depth: number;
  signal?: AbortSignal;
}

/** A plugin that runs sub-agents, always within the parent's permissions. */
export interface SubagentRunner {
  name: string;
  /** Resolves with the sub-agent's final text. */
  run(request: SubagentRequest): Promise<{ text: string }>;
}
