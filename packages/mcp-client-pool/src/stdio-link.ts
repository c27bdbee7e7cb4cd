import type { Readable } from "node:stream";
import { isRecord } from "@saddlery/contracts";
import type { Link, LinkOptions } from "./link.js";
import { baseEnvironment } from "./resolve.js";
import { startProcess } from "./server-process.js";
import { type Json, type Transport, undelivered, type Wire } from "./wire.js";

const NEWLINE = 0x0a;
/** "Unsupported protocol version" and "method not found": how a server without `initialize` answers it. */
const REFUSALS: unknown[] = [-32022, -32601];

/** Joins a line's chunks once, so that the time is linear in its size. Lines that are not messages are passed over. */
function readMessages(
  stream: Readable,
  maxBytes: number,
  onMessage: (message: Json) => void,
  onOverflow: () => void,
): void {
  let chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (data: Buffer) => {
    for (let start = 0; start < data.length; ) {
      const newline = data.indexOf(NEWLINE, start);
      const piece = data.subarray(start, newline < 0 ? data.length : newline);
      size += piece.length;
      if (size > maxBytes) return onOverflow();
      chunks.push(piece);
      if (newline < 0) return;
      const line = (chunks.length === 1 ? piece : Buffer.concat(chunks)).toString();
      [chunks, size, start] = [[], 0, newline + 1];
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        continue;
      }
      if (isRecord(message) && message.jsonrpc === "2.0") onMessage(message);
    }
  });
}

/** Starts the server before the SDK is imported, so that the two load side by side. */
export async function openStdio({ server, pool, hooks, protocol, onLost }: LinkOptions): Promise<Link> {
  const { child, ended, stderr, stop } = await startProcess(
    server.config,
    baseEnvironment(pool.workspace),
    pool.guard,
  );
  let current: Transport | undefined;

  // The SDK takes notifications a moment late, and would drop progress that comes in one chunk with its result.
  let backlog: Json[] | undefined;
  const deliver = (message: Json): void => {
    if (backlog) return void backlog.push(message);
    current?.onmessage?.(message);
    if (message.method !== "notifications/progress") return;
    backlog = [];
    setImmediate(() => {
      const waiting = backlog ?? [];
      backlog = undefined;
      waiting.forEach(deliver);
    });
  };
  readMessages(child.stdout, pool.maxMessageBytes, deliver, () =>
    onLost(`it sent a message over the limit of ${pool.maxMessageBytes} bytes (maxMessageBytes)`),
  );
  void ended.then((reason) => setImmediate(onLost, reason));

  /** Closing one does not end the process, so a second handshake can follow a refused one. */
  const createTransport = (): Transport => {
    // The newer SDK knows a stdio transport by `pid` and `stderr`.
    const transport: Transport & Json = {
      pid: child.pid,
      stderr: null,
      async start() {
        current = transport;
      },
      send: (message) =>
        new Promise((resolve, reject) => {
          child.stdin.write(`${JSON.stringify(message)}\n`, (error) =>
            error ? reject(undelivered("it had stopped reading")) : resolve(),
          );
        }),
      async close() {
        if (current !== transport) return;
        current = undefined;
        transport.onclose?.();
      },
    };
    return transport;
  };

  const modern = async (): Promise<Wire> =>
    (await import("./modern-wire.js")).connectModern(createTransport(), hooks);
  const legacy = async (): Promise<Wire> =>
    (await import("./legacy-wire.js")).connectLegacy(createTransport(), hooks);
  const negotiate = async (): Promise<Wire> => {
    if (server.config.protocol) return server.config.protocol === "modern" ? modern() : legacy();
    if (protocol === "modern") return modern();
    // `initialize` comes first, since older servers may hang or exit on the newer protocol's opening.
    return legacy().catch((error: { code?: unknown }) =>
      REFUSALS.includes(error.code) ? modern() : Promise.reject(error),
    );
  };
  return {
    pid: child.pid,
    stderr,
    handshake: () =>
      negotiate().catch(async (error: { code?: unknown }) => {
        // How it ended says more than a failed write does.
        throw error.code === "server-unreachable" ? new Error(await ended) : error;
      }),
    async close() {
      await current?.close();
      await stop();
    },
  };
}
