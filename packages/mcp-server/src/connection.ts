// Serves one client on one transport, in the older or the newer protocol.
import type { Transport as SdkTransport, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { callerOf, isHandshake } from "./http/caller.js";
import {
  type ClientState,
  createClientState,
  createServer,
  followLists,
  reportError,
  sendListChanged,
} from "./server.js";
import type { Connection, OpenSession, ServedSession, ServeOptions, Transport } from "./types.js";

export function connect(
  source: ServedSession | OpenSession,
  transport: Transport,
  options: ServeOptions,
): Connection {
  const onerror = (error: unknown): void => reportError(options, error);
  const given = typeof source === "function" ? undefined : createClientState(source, options);
  let opening: Promise<ClientState> | undefined;
  let firstMessage: object | undefined;

  async function open(): Promise<ClientState> {
    if (given) return given;
    return createClientState(await (source as OpenSession)(callerOf(firstMessage)), options);
  }

  /**
   * Creates the SDK server. This runs twice for a client that tries the newer protocol and falls back, and both servers
   * use the same session.
   */
  async function serverForEra(): Promise<Server> {
    opening ??= open();
    const client = await opening;
    const server = await createServer(client, isHandshake(firstMessage));
    server.onclose = followLists(client.session, (list) => sendListChanged(server, list));
    return server;
  }

  async function closeSession(): Promise<void> {
    const client = await opening?.catch(() => undefined);
    if (!given) await client?.session.close?.();
  }

  // Wrap the transport to capture the first message, since the SDK tells its server factory nothing about the client.
  const observed: Transport = {
    start: () => transport.start(),
    send: (message) => transport.send(message),
    close: () => transport.close(),
  };
  transport.onerror = (error) => observed.onerror?.(error);
  transport.onmessage = (message) => {
    firstMessage ??= message;
    observed.onmessage?.(message);
  };
  let markEnded = (): void => {};
  const ended = new Promise<void>((resolve) => {
    markEnded = resolve;
  });
  transport.onclose = () => {
    observed.onclose?.();
    markEnded();
  };
  const closed = ended.then(closeSession).catch(onerror);
  // Despite its name, this serves any transport that has one client.
  const serving = serveStdio(serverForEra, { transport: observed as SdkTransport, onerror });
  return {
    closed,
    async close() {
      await serving.close();
      markEnded();
      await closed;
    },
  };
}
