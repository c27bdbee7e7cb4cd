import { errorMessage, isRecord, SaddleryError } from "@saddlery/contracts";
import type { Inbox } from "../connection/inbox.js";
import { type Json, progressTokenOf, undelivered } from "../connection/protocol-client.js";
import type { AnswerStreams } from "./answer-streams.js";
import { readBody, withBody } from "./body.js";
import { createEventFilter } from "./event-stream.js";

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
  streams: AnswerStreams;
  /** Called with the JSON-RPC error code in the body of an HTTP 400, which the older SDK exposes only as text. */
  onBadRequest(code: unknown): void;
}

/** Filters a response's event stream through the inbox. If the stream answers a call, `callId` is its request's id. */
function screenEvents(
  response: Response,
  watch: StreamWatch,
  onEnd: ((lastEventId: string | undefined) => void) | undefined,
  callId?: unknown,
): Response {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const filter = createEventFilter(watch.inbox, watch.maxMessageBytes, callId);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        // Read until there is something to enqueue, since `pull` is not called again otherwise.
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
          const events = filter.push(chunk.value);
          if (events !== "") return controller.enqueue(Buffer.from(events));
        }
        controller.close();
      } catch (error) {
        controller.error(error);
        reader.cancel().catch(() => {});
      }
      onEnd?.(filter.lastEventId());
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** Reads a body that is not an event stream, checks it with the inbox, and returns the text that the SDK may see. */
async function screenBody(response: Response, { inbox, maxMessageBytes }: StreamWatch): Promise<string> {
  const text = await readBody(response, maxMessageBytes);
  if (text === undefined) {
    inbox.overflow("maxMessageBytes");
    throw new Error("The body is too large.");
  }
  // The newer SDK parses the body of an HTTP 400 as a message, so that needs checking. Other error bodies are only
  // quoted.
  if (!response.ok && response.status !== 400) return text;
  const messages = inbox.admit(text);
  if (messages) return JSON.stringify(messages.length === 1 ? messages[0] : messages);
  if (response.ok) throw new Error("its answer is not a JSON-RPC message");
  // Prefix a body that looks like JSON, so that the SDK quotes it and does not parse text whose size the inbox has
  // not checked.
  return /^\s*[[{]/.test(text) ? `Body: ${text}` : text;
}

/** The JSON-RPC error in what `screenBody` gave, if it has one. */
function errorIn(screened: string): Json | undefined {
  const message: unknown = screened.startsWith("{") ? JSON.parse(screened) : undefined;
  return isRecord(message) && isRecord(message.error) ? message.error : undefined;
}

/** Serializes an error response without its request id, so that two of them can be compared. */
const contentOf = (screened: string): string => JSON.stringify(errorIn(screened) ?? screened);

/**
 * Wraps a fetch with what the SDKs' transports lack: it detects expired sessions and broken streams, and passes
 * messages through the inbox. Every response body goes through here before it reaches an SDK.
 */
export function watchedFetch(next: Fetch, watch: StreamWatch): Fetch {
  const { streams } = watch;
  const screened = (response: Response): Response => withBody(response, () => screenBody(response, watch));

  /** The SDKs read the answer to a GET as events, whatever its type. */
  async function get(url: string | URL, init: RequestInit | undefined): Promise<Response> {
    const fromEventId = new Headers(init?.headers).get("last-event-id") ?? undefined;
    const response = await next(url, init).catch((error: unknown) => {
      streams.failToResume(fromEventId, false);
      throw error;
    });
    if (response.ok) return screenEvents(response, watch, streams.resume(fromEventId));
    if (response.status >= 400) streams.failToResume(fromEventId, response.status === 405);
    return screened(response);
  }

  /**
   * The specification says 404 for a session that is gone, but servers built from the SDK's own example say 400.
   * If a ping gets the very same refusal, the fault may lie with the session and not with the request.
   */
  async function refusesPingToo(url: string | URL, init: RequestInit, refusal: string): Promise<boolean> {
    const body = JSON.stringify({ jsonrpc: "2.0", id: "session-probe", method: "ping" });
    try {
      const response = await next(url, { ...init, body });
      if (response.status === 400) return contentOf(await screenBody(response, watch)) === contentOf(refusal);
      await response.body?.cancel();
      return false;
    } catch {
      return false;
    }
  }

  async function post(url: string | URL, init: RequestInit): Promise<Response> {
    const response = await next(url, init);
    const { ok, status, headers } = response;
    if (ok && /^text\/event-stream/i.test(headers.get("content-type") ?? "")) {
      const message: Json = JSON.parse(String(init.body));
      const isRequest = message.id !== undefined && message.method !== undefined;
      const isCall = progressTokenOf(message) !== undefined;
      const onEnd = isRequest ? streams.open(message.id) : undefined;
      return screenEvents(response, watch, onEnd, isCall ? message.id : undefined);
    }

    const hasSession =
      new Headers(init.headers).has("mcp-session-id") || /[?&]session_?id=/i.test(String(url));
    const expired = `it no longer knows the session (HTTP ${status})`;
    if (hasSession && status === 404) {
      await response.body?.cancel();
      throw undelivered(expired);
    }
    if (status !== 400) return screened(response);
    const text = await screenBody(response, watch);
    watch.onBadRequest(errorIn(text)?.code);
    if (hasSession && (await refusesPingToo(url, init, text)))
      throw undelivered(expired, new Error(`it answered HTTP 400: ${text}`));
    return new Response(text, response);
  }

  return async (url, init) => {
    if (init?.method === "POST") return post(url, init);
    if ((init?.method ?? "GET") === "GET") return get(url, init);
    return screened(await next(url, init));
  };
}
