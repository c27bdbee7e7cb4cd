import { setTimeout as sleep } from "node:timers/promises";
import { isRecord, SaddleryError } from "@saddlery/contracts";
import { type Json, NEVER_MS, type ProtocolClient } from "../connection/protocol-client.js";

const RETRY_MS = 500;

/** Sends a request about one task. */
export type SendForTask = (method: string, params?: Json) => Promise<Json>;

/** Whether a request's failure is transient, so that the task may still be running and a retry is worthwhile. */
function isPassing(error: unknown, { protocol }: ProtocolClient): boolean {
  // In the older protocol a task belongs to its session, which is gone if the server cannot be reached.
  if (error instanceof SaddleryError)
    return error.code === "connection-lost" || (error.code === "server-unreachable" && protocol === "modern");
  // The newer SDK gives an HTTP status as `status`, and the older as `code`.
  const status = isRecord(error) ? (error.status ?? error.code) : undefined;
  return typeof status === "number" && (status === 429 || (status >= 500 && status <= 599));
}

/**
 * Creates the function that sends requests about a task. Unlike the call that created the task, these are safe to
 * repeat, so transient failures are retried until `signal` aborts.
 */
export function createTaskSender(
  protocolClient: ProtocolClient,
  taskId: string,
  signal: AbortSignal,
): SendForTask {
  // Each request has its own controller, because the SDK never removes its listener from a signal.
  const open = new Set<AbortController>();
  signal.addEventListener("abort", () => {
    for (const request of open) request.abort(signal.reason);
  });

  return async (method, params) => {
    while (true) {
      signal.throwIfAborted();
      const request = new AbortController();
      open.add(request);
      try {
        return await protocolClient.request(
          method,
          { ...params, taskId },
          { signal: request.signal, timeout: NEVER_MS },
        );
      } catch (error) {
        if (!isPassing(error, protocolClient)) throw error;
        await sleep(RETRY_MS, undefined, { signal: request.signal });
      } finally {
        open.delete(request);
      }
    }
  };
}
