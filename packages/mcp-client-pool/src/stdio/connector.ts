import type { Readable } from "node:stream";
import { errorMessage, isRecord, SaddleryError } from "@saddlery/contracts";
import { baseEnvironment } from "../config/resolve.js";
import type { Connector, ConnectorOptions } from "../connection/connector.js";
import {
  type Json,
  MODERN_VERSION,
  type ProtocolClient,
  type Transport,
  UNSUPPORTED_VERSION,
  undelivered,
} from "../connection/protocol-client.js";
import { startProcess } from "./server-process.js";

const NEWLINE = 0x0a;
const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

/** After a chunk with more lines than this, reading yields to the event loop before the next chunk. */
const LINES_PER_TURN = 100;

/**
 * Calls `onLine` for each line of the stream, and stops reading at a line over `maxBytes`. A line's chunks are joined
 * only once, so the time is linear in its size.
 */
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

/** Whether an error from `initialize` suggests that the server supports only the newer protocol. */
function suggestsModern(error: unknown): boolean {
  const { code, data }: Json = isRecord(error) ? error : {};
  if (code === UNSUPPORTED_VERSION || code === METHOD_NOT_FOUND) return true;
  // An older server also refuses a version with "invalid params", but then lists the versions that it supports.
  const supported = isRecord(data) ? data.supported : undefined;
  return code === INVALID_PARAMS && (!Array.isArray(supported) || supported.includes(MODERN_VERSION));
}

/** Starts a stdio server. The SDK is imported only afterwards, so that it loads while the process starts up. */
export async function startStdio({
  server,
  pool,
  hooks,
  inbox,
  protocol,
  onLost,
}: ConnectorOptions): Promise<Connector> {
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
      // Catch the SDK's errors here: thrown from a stream listener, they would be uncaught exceptions.
      onLost(`it sent a message that could not be handled (${errorMessage(error)})`);
    }
  };
  readLines(child.stdout, pool.limits.maxMessageBytes, deliver, () => inbox.overflow("maxMessageBytes"));
  void ended.then((reason) => setImmediate(onLost, reason));

  /**
   * Creates a transport over the process's pipes. Closing it does not end the process, so a second handshake can follow
   * a refused one.
   */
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

  const modern = async (): Promise<ProtocolClient> =>
    (await import("../connection/modern-client.js")).connectModern(createTransport(), hooks);
  const legacy = async (): Promise<ProtocolClient> =>
    (await import("../connection/legacy-client.js")).connectLegacy(createTransport(), hooks);
  /**
   * Tries the newer protocol after `initialize` was refused. If that fails too, the error quotes both failures, since
   * the first may be the one that explains the problem.
   */
  const modernAfter = (refusal: unknown): Promise<ProtocolClient> =>
    modern().catch((error: unknown) => {
      if (error instanceof SaddleryError) throw error;
      throw new Error(
        `it refused initialize (${errorMessage(refusal)}), and protocol ${MODERN_VERSION} too (${errorMessage(error)})`,
      );
    });
  const negotiate = async (): Promise<ProtocolClient> => {
    if (server.config.protocol) return server.config.protocol === "modern" ? modern() : legacy();
    if (protocol === "modern") return modern();
    // Try `initialize` first, since older servers may hang or exit on the newer protocol's first request.
    return legacy().catch((error: unknown) =>
      suggestsModern(error) ? modernAfter(error) : Promise.reject(error),
    );
  };
  return {
    pid: child.pid,
    stderr,
    handshake: () =>
      negotiate().catch(async (error: { code?: unknown }) => {
        // If a write failed, report how the process ended, which is more informative.
        throw error.code === "server-unreachable" ? new Error(await ended) : error;
      }),
    async close() {
      await current?.close();
      await stop();
    },
  };
}
