import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { type Json, undelivered } from "./wire.js";

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

const BEFORE_SENDING = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** `fetch`, with errors that name their cause, and say whether the request can have arrived. */
export const plainFetch: Fetch = async (url, init) => {
  try {
    return await fetch(url, init);
  } catch (error) {
    init?.signal?.throwIfAborted();
    const cause = (error as { cause?: NodeJS.ErrnoException }).cause;
    const reason = `${new URL(url).host} did not answer (${cause?.code ?? errorMessage(cause ?? error)})`;
    throw BEFORE_SENDING.test(cause?.code ?? "")
      ? undelivered(reason)
      : new SaddleryError("connection-lost", reason);
  }
};

export interface StreamWatch {
  maxMessageBytes: number;
  onOverflow(): void;
  /** A request's answer is to come on a stream. Returns what to call when that stream ends. */
  onStream(id: unknown): (isResumable: boolean) => void;
}

function observed(
  response: Response,
  watch: StreamWatch,
  isEvents: boolean,
  onEnd?: (isResumable: boolean) => void,
): Response {
  const reader = response.body?.getReader();
  if (!reader) return response;
  let size = 0;
  let isResumable = false;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const { done, value } = await reader.read();
        if (done) {
          controller.close();
          return onEnd?.(isResumable);
        }
        const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
        isResumable ||= isEvents && (bytes.includes("\nid:") || (size === 0 && bytes.indexOf("id:") === 0));
        size += bytes.length;
        if (size > watch.maxMessageBytes) watch.onOverflow();
        if (isEvents && (bytes.includes("\n\n") || bytes.includes("\n\r\n"))) size = 0;
        controller.enqueue(value);
      } catch (error) {
        controller.error(error);
        onEnd?.(isResumable);
      }
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** Adds what the SDKs' transports leave out: expired sessions, streams that are cut, and a limit on size. */
export function watchedFetch(next: Fetch, watch: StreamWatch): Fetch {
  return async (url, init) => {
    const response = await next(url, init);
    const isPost = init?.method === "POST";
    if (!response.ok) {
      const hasSession =
        new Headers(init?.headers).has("mcp-session-id") || /[?&]session_?id=/i.test(String(url));
      // The specification says 404, but servers built from the SDK's own example say 400.
      const isExpired =
        response.status === 404 ||
        (response.status === 400 && /session/i.test(await response.clone().text()));
      if (!(isPost && hasSession && isExpired)) return response;
      await response.body?.cancel();
      throw undelivered(`it no longer knows the session (HTTP ${response.status})`);
    }
    const isEvents = response.headers.get("content-type")?.startsWith("text/event-stream") ?? false;
    const { id }: Json = isPost && isEvents ? JSON.parse(String(init?.body)) : {};
    return observed(response, watch, isEvents, id === undefined ? undefined : watch.onStream(id));
  };
}
