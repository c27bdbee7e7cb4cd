import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { createEventFilter } from "./event-stream.js";
import { readBody, withBody } from "./http-body.js";
import type { Inbox } from "./inbox.js";
import { type Json, progressTokenOf, undelivered } from "./wire.js";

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
  inbox: Inbox;
  /** A request's answer is to come on a stream. Returns what to call when that stream ends. */
  onStream(id: unknown): (isResumable: boolean) => void;
}

/** `request` is the message that the stream answers. It is empty for a stream that the server speaks on unasked. */
function screenEvents(response: Response, watch: StreamWatch, request: Json): Response {
  const isRequest = request.id !== undefined && request.method !== undefined;
  const onEnd = isRequest ? watch.onStream(request.id) : undefined;
  const reader = response.body?.getReader();
  if (!reader) return response;
  const isCall = progressTokenOf(request) !== undefined;
  const filter = createEventFilter(watch.inbox, watch.maxMessageBytes, isCall ? request.id : undefined);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        // The stream pulls again only after it has been given something.
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
          const events = filter.push(chunk.value);
          if (events !== "") return controller.enqueue(Buffer.from(events));
        }
        controller.close();
      } catch (error) {
        controller.error(error);
        reader.cancel().catch(() => {});
      }
      onEnd?.(filter.isResumable());
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** The body of a response that is not a stream of events, as the SDK may see it. */
async function screenBody(response: Response, { inbox, maxMessageBytes }: StreamWatch): Promise<string> {
  const text = await readBody(response, maxMessageBytes);
  if (text === undefined) {
    inbox.overflow("maxMessageBytes");
    throw new Error("The body is too large.");
  }
  // The newer SDK takes the body of an HTTP 400 for a message. Of other errors, the text is only quoted.
  if (!response.ok && response.status !== 400) return text;
  const messages = inbox.admit(text);
  if (messages) return JSON.stringify(messages.length === 1 ? messages[0] : messages);
  if (response.ok) throw new Error("its answer is not a JSON-RPC message");
  // The SDK would parse JSON that the inbox has not measured. With a word in front, it only quotes it.
  return /^\s*[[{]/.test(text) ? `Body: ${text}` : text;
}

/**
 * Adds what the SDKs' transports leave out: expired sessions, streams that are cut, and the inbox.
 * No byte of a body reaches an SDK without passing here.
 */
export function watchedFetch(next: Fetch, watch: StreamWatch): Fetch {
  return async (url, init) => {
    const response = await next(url, init);
    const { ok, status, headers } = response;
    const isPost = init?.method === "POST";
    // The SDKs read the answer to a GET as events, whatever its type.
    const isGet = (init?.method ?? "GET") === "GET";
    if (ok && (isGet || /^text\/event-stream/i.test(headers.get("content-type") ?? ""))) {
      return screenEvents(response, watch, isPost ? JSON.parse(String(init?.body)) : {});
    }

    const hasSession =
      new Headers(init?.headers).has("mcp-session-id") || /[?&]session_?id=/i.test(String(url));
    const expired = (): Error => undelivered(`it no longer knows the session (HTTP ${status})`);
    if (isPost && hasSession && status === 404) {
      await response.body?.cancel();
      throw expired();
    }
    // The specification says 404, but servers built from the SDK's own example say 400.
    if (isPost && hasSession && status === 400) {
      const text = await screenBody(response, watch);
      if (/session/i.test(text)) throw expired();
      return new Response(text, response);
    }
    return withBody(response, () => screenBody(response, watch));
  };
}
