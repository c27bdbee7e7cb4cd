// Tells open browsers when to ask for the state again.
import type { Host } from "@saddlery/host";

/** Changes within this time are sent as one event, since a server's start or a single save causes many in a row. */
const BURST_MS = 30;
/** The interval for sending an SSE comment, which keeps proxies from closing an idle stream. */
const KEEP_ALIVE_MS = 25_000;

export interface Events {
  announce(): void;
  /** Server-sent events: one at once, and one after each burst of changes. */
  stream(): Response;
  close(): void;
}

export function createEvents(host: Host): Events {
  const streams = new Set<ReadableStreamDefaultController<Uint8Array>>();
  const encoder = new TextEncoder();
  let burst: NodeJS.Timeout | undefined;

  function send(text: string): void {
    for (const stream of streams) stream.enqueue(encoder.encode(text));
  }

  function announce(): void {
    burst ??= setTimeout(() => {
      burst = undefined;
      send("data: changed\n\n");
    }, BURST_MS).unref();
  }

  const unsubscribe = host.subscribe(announce);
  const keepAlive = setInterval(() => send(":\n\n"), KEEP_ALIVE_MS).unref();

  return {
    announce,
    stream() {
      let own: ReadableStreamDefaultController<Uint8Array>;
      const body = new ReadableStream<Uint8Array>({
        start(controller) {
          own = controller;
          streams.add(own);
          own.enqueue(encoder.encode("data: changed\n\n"));
        },
        cancel: () => void streams.delete(own),
      });
      return new Response(body, {
        headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" },
      });
    },
    close() {
      unsubscribe();
      clearTimeout(burst);
      clearInterval(keepAlive);
      for (const stream of streams) stream.close();
      streams.clear();
    },
  };
}
