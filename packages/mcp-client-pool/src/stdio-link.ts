import type { Readable } from "node:stream";
import { errorMessage } from "@saddlery/contracts";
import type { Link, LinkOptions } from "./link.js";
import { baseEnvironment } from "./resolve.js";
import { startProcess } from "./server-process.js";
import { type Json, type Transport, undelivered, type Wire } from "./wire.js";

const NEWLINE = 0x0a;
/** "Unsupported protocol version" and "method not found": how a server without `initialize` answers it. */
const REFUSALS: unknown[] = [-32022, -32601];

/** After a chunk with more lines than this, the host's other work gets a turn before the next is read. */
const LINES_PER_TURN = 100;

/** Joins a line's chunks once, so that the time is linear in its size. Reading ends at a line over `maxBytes`. */
function readLines(
  stream: Readable,
  maxBytes: number,
  onLine: (line: string) => void,
  onOverflow: () => void,
): void {
  let chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (data: Buffer) => {
    let lines = 0;
    for (let start = 0; start < data.length; lines++) {
      const newline = data.indexOf(NEWLINE, start);
      const piece = data.subarray(start, newline < 0 ? data.length : newline);
      size += piece.length;
      if (size > maxBytes) {
        chunks = [];
        stream.destroy();
        return onOverflow();
      }
      chunks.push(piece);
      if (newline < 0) break;
      const line = (chunks.length === 1 ? piece : Buffer.concat(chunks)).toString();
      chunks = [];
      size = 0;
      start = newline + 1;
      onLine(line);
    }
    if (lines <= LINES_PER_TURN) return;
    stream.pause();
    setImmediate(() => stream.resume());
  });
}

/** Starts the server before the SDK is imported, so that the two load side by side. */
export async function openStdio({
  server,
  pool,
  hooks,
  inbox,
  protocol,
  onLost,
}: LinkOptions): Promise<Link> {
  const { child, ended, stderr, stop } = await startProcess(
    server.config,
    baseEnvironment(pool.workspace),
    pool,
  );
  let current: Transport | undefined;

  const deliver = (line: string): void => {
    try {
      for (const message of inbox.admit(line) ?? []) current?.onmessage?.(message);
    } catch (error) {
      // Nothing above a stream's listener could catch what an SDK throws.
      onLost(`it sent a message that could not be handled (${errorMessage(error)})`);
    }
  };
  readLines(child.stdout, pool.limits.maxMessageBytes, deliver, () => inbox.overflow("maxMessageBytes"));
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
    inbox.watch(transport);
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
