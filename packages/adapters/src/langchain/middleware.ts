import { createBridge, type HarnessOptions, type HarnessSource } from "@saddlery/contracts/harness";
import { type AgentMiddleware, middlewareOf } from "./hooks.js";

/**
 * Creates a middleware that adds a session to `createAgent`. The session's system prompt comes after yours, and its
 * tools are added to yours. An "ask" decision interrupts the graph as `humanInTheLoopMiddleware` does, so the agent
 * needs a checkpointer.
 */
export function saddleryMiddleware(source: HarnessSource, options: HarnessOptions = {}): AgentMiddleware {
  return middlewareOf(createBridge(source, options), options);
}
