import { capDelay } from "@saddlery/contracts/internal";
import type { Inbox } from "../connection/inbox.js";

/**
 * The lower bound for an event stream's `retry` delay. A server that asked for no delay and then hung up would keep the
 * host reconnecting in a busy loop.
 */
const LEAST_RETRY_MS = 100;

/** Passes a stream of server-sent events through the inbox, and writes what is admitted as a new stream. */
export interface EventFilter {
  /** Takes the stream's next bytes, and gives the text of the events that they complete. It may be empty. */
  push(bytes: Uint8Array): string;
  /** The id from which the SDK can resume the stream, if an event has had one. */
  lastEventId(): string | undefined;
}

/**
 * Creates the filter for one stream. If an event exceeds `maxBytes`, `push` tells the inbox and throws. `streamOf` is
 * passed to `inbox.admit`.
 */
export function createEventFilter(inbox: Inbox, maxBytes: number, streamOf?: unknown): EventFilter {
  const decoder = new TextDecoder();
  let partialLine = "";
  let partialBytes = 0;
  let endedWithReturn = false;
  let event: { type?: string; id?: string; data: string[]; bytes: number } = { data: [], bytes: 0 };
  /** The latest id that the SDK has not been given. */
  let unsentId: string | undefined;
  let lastEventId: string | undefined;
  let output = "";

  function checkSize(bytes: number): void {
    if (bytes <= maxBytes) return;
    inbox.overflow("maxMessageBytes");
    throw new Error("The event is too large.");
  }

  function write(type: string, data: string): void {
    if (unsentId !== undefined) output += `id: ${unsentId}\n`;
    unsentId = undefined;
    output += `event: ${type}\ndata: ${data}\n\n`;
  }

  function endEvent(): void {
    const { type, id, data } = event;
    event = { data: [], bytes: 0 };
    if (id && data.length > 0) {
      unsentId = id;
      lastEventId = id;
    }
    if (type === "endpoint") write(type, data.join(""));
    if (type && type !== "message") return;
    for (const message of inbox.admit(data.join("\n"), streamOf) ?? [])
      write("message", JSON.stringify(message));
  }

  function readField(line: string): void {
    const colon = line.indexOf(":");
    const name = colon < 0 ? line : line.slice(0, colon);
    const value = line.slice(name.length + (line[colon + 1] === " " ? 2 : 1));
    if (name === "event") event.type = value;
    else if (name === "id") event.id = value;
    else if (name === "retry" && /^\d+$/.test(value))
      output += `retry: ${capDelay(Math.max(Number(value), LEAST_RETRY_MS))}\n`;
    else if (name === "data") {
      event.bytes += Buffer.byteLength(line);
      checkSize(event.bytes);
      event.data.push(value);
    }
  }

  return {
    lastEventId: () => lastEventId,
    push(bytes) {
      let text = decoder.decode(bytes, { stream: true });
      // A line may end with CR LF, and the two may come in different chunks.
      if (endedWithReturn && text.startsWith("\n")) text = text.slice(1);
      endedWithReturn = text.endsWith("\r");
      const pieces = text.split(/\r\n?|\n/);
      const rest = pieces.pop() ?? "";
      output = "";
      for (const piece of pieces) {
        const line = partialLine + piece;
        partialLine = "";
        partialBytes = 0;
        if (line === "") endEvent();
        else readField(line);
      }
      partialLine += rest;
      partialBytes += Buffer.byteLength(rest);
      checkSize(event.bytes + partialBytes);
      // If the latest event was filtered out, send its id in an empty event, so that the SDK knows where to resume.
      if (unsentId !== undefined) write("message", "");
      return output;
    },
  };
}
