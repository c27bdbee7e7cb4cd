import type { SubagentRequest, SubagentRunner, ToolRouter } from "@saddlery/contracts";
import { generateText, type LanguageModel, stepCountIs } from "ai";
import { toolSet } from "./tool-set.js";

/** What a sub-agent works with. */
export interface Subagent {
  registry: ToolRouter;
  /** Returns a system prompt to put before the request's own. */
  systemPrompt?(): Promise<string>;
  close?(): void;
}

/** How sub-agents are run. */
export interface SubagentRunnerOptions {
  /** Resolves a model name to a model. When `name` is undefined, it should return the parent's model. */
  model(name: string | undefined): LanguageModel | Promise<LanguageModel>;
  /**
   * Creates the sub-agent for a request. It must restrict the parent's tools by the request's `allowedTools` and
   * `disallowedTools`, as `registry.view(request)` does.
   */
  open(request: SubagentRequest): Subagent | Promise<Subagent>;
}

/** Runs each sub-agent as a loop of its own, with a fresh history. */
export function subagentRunner({ model, open }: SubagentRunnerOptions): SubagentRunner {
  return {
    name: "ai-sdk",
    async run(request) {
      const child = await open(request);
      try {
        const childModel = await model(request.model);
        const { text, finishReason } = await generateText({
          model: childModel,
          system:
            [await child.systemPrompt?.(), request.systemPrompt].filter(Boolean).join("\n\n") || undefined,
          prompt: request.task,
          tools: await toolSet(child.registry, { model: childModel }),
          stopWhen: stepCountIs(request.maxTurns),
          abortSignal: request.signal,
        });
        return {
          text:
            finishReason === "tool-calls"
              ? `${text}\n[Stopped unfinished, at the limit of ${request.maxTurns} turns.]`.trim()
              : text,
        };
      } finally {
        child.close?.();
      }
    },
  };
}
