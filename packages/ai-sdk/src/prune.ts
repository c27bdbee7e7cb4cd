import type { ModelMessage } from "ai";

/** A `prepareStep` that keeps the skill bodies of earlier turns out of every request. */
export function pruneEachStep(session: {
  pruneHistory(messages: ModelMessage[]): ModelMessage[];
}): (step: { messages: ModelMessage[] }) => { messages: ModelMessage[] } {
  return ({ messages }) => ({ messages: session.pruneHistory(messages) });
}
