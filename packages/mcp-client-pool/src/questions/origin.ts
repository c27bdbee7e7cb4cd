import { isRecord } from "@saddlery/contracts";
import type { Json } from "../connection/protocol-client.js";

/**
 * The `_meta` key that records which request caused a question. The SDKs do not tell a handler how a question arrived,
 * so the question has to carry that itself.
 */
const ORIGIN = "saddlery/origin";

/** Records `origin` in an elicitation request, overwriting any value that the server put under that key. */
function mark(request: unknown, origin: unknown): void {
  if (!isRecord(request) || request.method !== "elicitation/create" || !isRecord(request.params)) return;
  const { _meta } = request.params;
  request.params._meta = { ...(isRecord(_meta) && _meta), [ORIGIN]: origin };
}

/**
 * Marks each question in a server's message with the id of our request that caused it. The newer protocol puts
 * questions inside that request's result. In the older one, the only link is the HTTP stream that the question came on,
 * and `streamOf` is the id of that stream's request.
 */
export function markQuestions(message: Json, streamOf: unknown): void {
  mark(message, streamOf);
  const requests = isRecord(message.result) ? message.result.inputRequests : undefined;
  if (!isRecord(requests)) return;
  for (const request of Object.values(requests)) mark(request, message.id);
}

/** The task that a question of the older protocol says it belongs to. */
export function relatedTaskOf({ _meta }: Json): unknown {
  const related = isRecord(_meta) ? _meta["io.modelcontextprotocol/related-task"] : undefined;
  return isRecord(related) ? related.taskId : undefined;
}

/** The id that a question's parameters were marked with, if its cause is known. */
export function originOf({ _meta }: Json): unknown {
  return isRecord(_meta) ? _meta[ORIGIN] : undefined;
}
