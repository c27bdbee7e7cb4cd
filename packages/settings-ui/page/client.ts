// Talks to the page's server.
import type { Failure } from "../src/api.js";

const token = new URLSearchParams(location.search).get("token");
const RECONNECT_MS = 1000;

const NO_ANSWER = "Saddlery is not answering. Start it again, and open the new address.";

function send(path: string, init: RequestInit = {}): Promise<Response> {
  const url = `${location.pathname.replace(/\/$/, "")}/api/page/${path}`;
  return fetch(url, { ...init, headers: { authorization: `Bearer ${token}` } });
}

/** Sends a GET request to the page's API, or a POST if `body` is given. Rejects with a `Failure`. */
export async function request<T>(path: string, body?: object): Promise<T> {
  const init = body && { method: "POST", body: JSON.stringify(body) };
  const response = await send(path, init).catch(() => undefined);
  const data = await response?.json().catch(() => undefined);
  if (response?.ok && data !== undefined) return data;
  throw (data ?? { error: NO_ANSWER }) satisfies Failure;
}

/** A path with a query. Values that are undefined are left out. */
export function withQuery(path: string, values: Record<string, string | undefined>): string {
  const given = Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** An id for work that can be cancelled. `randomUUID` is missing on pages that are served without TLS. */
export const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * Asks the server to cancel an operation. A failure is ignored, since the cancelled request reports its own outcome.
 */
export function cancel(id: string): void {
  request("cancel", { id }).catch(() => {});
}

async function readEvents(onChange: () => void): Promise<void> {
  const response = await send("events");
  const reader = response.ok ? response.body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
  while (reader) {
    const { value } = await reader.read();
    if (value === undefined) return;
    if (value.trim() !== ":") onChange();
  }
}

/** Calls back when the server has news, and when it stops answering. It reconnects for as long as the page is open. */
export function followChanges(onChange: () => void): void {
  const name = `changes ${token}`;
  const otherTabs = new BroadcastChannel(name);
  otherTabs.onmessage = onChange;
  function tellAll(): void {
    onChange();
    otherTabs.postMessage("changed");
  }
  async function listen(): Promise<never> {
    while (true) {
      await readEvents(tellAll).catch(() => {});
      tellAll();
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }
  // A browser allows only six connections per server, so one tab takes a lock and listens for all tabs. Web Locks need
  // a secure context (TLS or loopback), so elsewhere each tab listens for itself.
  void (isSecureContext ? navigator.locks.request(name, listen) : listen());
}
