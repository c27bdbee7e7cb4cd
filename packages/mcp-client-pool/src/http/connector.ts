import { setTimeout as sleep } from "node:timers/promises";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { createAuthenticator } from "../auth/oauth-fetch.js";
import type { Connector, ConnectorOptions } from "../connection/connector.js";
import {
  CLIENT_INFO,
  clientCapabilities,
  lostAnswer,
  MODERN_VERSION,
  type ProtocolClient,
  type Transport,
  UNSUPPORTED_VERSION,
} from "../connection/protocol-client.js";
import { withDeadline } from "../deadline.js";
import { createAnswerStreams, RESUME_ATTEMPTS } from "./answer-streams.js";
import { isBlocked } from "./blocked.js";
import { readBody } from "./body.js";
import { type Fetch, plainFetch, watchedFetch } from "./fetch.js";
import { withHostHeaders, withVetting } from "./host-fetch.js";

const PROBE_MS = 2000;
const GOODBYE_MS = 1000;
/** The SDKs' own defaults, but for the number of attempts, which `AnswerStreams` has to know. */
const RECONNECTION = {
  initialReconnectionDelay: 1000,
  maxReconnectionDelay: 30_000,
  reconnectionDelayGrowFactor: 1.5,
  maxRetries: RESUME_ATTEMPTS,
};
/** How a server that has only the older SSE transport answers a POST to its address. */
const SSE_SIGNS = [400, 404, 405];
const STREAM_CUT = "its response stream ended before the answer";
/**
 * Matches a list of supported versions that includes the newer protocol. The scan stops at either bracket, so that it
 * takes linear time.
 */
const OFFERS_MODERN = new RegExp(`"supported(Versions)?"\\s*:\\s*\\[[^[\\]]*"${MODERN_VERSION}"`);

/** What every request to the server passes on its way to `fetch`: the host's headers, the login, and `vetUrl`. */
function createRequestChain(options: ConnectorOptions): (next: Fetch) => Fetch {
  const authenticate = createAuthenticator(options);
  return (next) => {
    const chain = withHostHeaders(authenticate(withVetting(next, options)), options);
    return (url, init) =>
      chain(url, init).catch((error: unknown) => {
        if (isBlocked(error)) options.onBlocked(error);
        throw error;
      });
  };
}

/**
 * Probes whether the server supports the newer protocol. This comes before `initialize`, since a server that supports
 * both over HTTP can elicit and announce changes only in the newer.
 */
async function speaksModern(
  { server, pool, hooks, signal }: ConnectorOptions,
  prepare: (next: Fetch) => Fetch,
): Promise<boolean> {
  const method = "server/discover";
  const meta = {
    protocolVersion: MODERN_VERSION,
    clientInfo: CLIENT_INFO,
    clientCapabilities: clientCapabilities(hooks),
  };
  const _meta = Object.fromEntries(
    Object.entries(meta).map(([key, value]) => [`io.modelcontextprotocol/${key}`, value]),
  );
  const patient: Fetch = (url, init) => plainFetch(url, { ...init, signal: withDeadline(signal, PROBE_MS) });
  try {
    const response = await prepare(patient)(server.config.url ?? "", {
      method: "POST",
      redirect: "manual",
      headers: {
        ...server.config.headers,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": MODERN_VERSION,
        "mcp-method": method,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: "probe", method, params: { _meta } }),
    });
    return OFFERS_MODERN.test((await readBody(response, pool.limits.maxMessageBytes)) ?? "");
  } catch (error) {
    if (error instanceof SaddleryError && error.code !== "connection-lost") throw error;
    return false;
  }
}

export function openHttp(options: ConnectorOptions): Connector {
  const { server, pool, hooks, inbox, signal, onLost } = options;
  const url = new URL(server.config.url ?? "");
  const prepare = createRequestChain(options);
  let transport: Transport | undefined;
  /** True while SSE is tried as a fallback. If that fails, the original HTTP error is reported instead. */
  let isTryingSse = false;
  /** The JSON-RPC error code of the latest HTTP 400. */
  let badRequestCode: unknown;

  const streams = createAnswerStreams((id) => transport?.onmessage?.(lostAnswer(id, STREAM_CUT)));
  const settings = {
    requestInit: { headers: server.config.headers },
    reconnectionOptions: RECONNECTION,
    fetch: watchedFetch(prepare(plainFetch), {
      maxMessageBytes: pool.limits.maxMessageBytes,
      inbox,
      streams,
      onBadRequest(code) {
        badRequestCode = code;
      },
    }),
  };

  /**
   * Makes a new transport the current one, and watches its messages. The SDKs keep a transport's existing handlers and
   * call them before their own.
   */
  const adopt = (created: object): Transport => {
    signal.throwIfAborted();
    transport = created as Transport;
    inbox.watch(transport);
    transport.onmessage = (message) => {
      if (!("method" in message)) streams.answered(message.id);
    };
    return transport;
  };
  const modern = async (): Promise<ProtocolClient> => {
    const [{ connectModern }, sdk] = await Promise.all([
      import("../connection/modern-client.js"),
      import("@modelcontextprotocol/client"),
    ]);
    return connectModern(adopt(new sdk.StreamableHTTPClientTransport(url, settings)), hooks);
  };
  const sseTransport = async (): Promise<Transport> => {
    const { SSEClientTransport, SseError } = await import("@modelcontextprotocol/sdk/client/sse.js");
    const created = adopt(new SSEClientTransport(url, settings));
    created.onerror = (error) => {
      // End the connection. Otherwise the event source would reconnect, to a new session that was never initialised.
      if (error instanceof SseError && !isTryingSse) onLost(error.message);
    };
    return created;
  };
  const httpTransport = async (): Promise<Transport> => {
    const sdk = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    return adopt(new sdk.StreamableHTTPClientTransport(url, settings));
  };
  const legacy = async (kind: "http" | "sse"): Promise<ProtocolClient> => {
    const { connectLegacy } = await import("../connection/legacy-client.js");
    return connectLegacy(await (kind === "sse" ? sseTransport() : httpTransport()), hooks);
  };
  /**
   * Tries the SSE transport, and returns undefined if that fails too. Our own errors, such as a blocked URL or a
   * required login, are rethrown.
   */
  const trySse = async (): Promise<ProtocolClient | undefined> => {
    isTryingSse = true;
    try {
      const protocolClient = await legacy("sse");
      server.foundTransport = "sse";
      return protocolClient;
    } catch (error) {
      if (error instanceof SaddleryError) throw error;
      return undefined;
    } finally {
      isTryingSse = false;
    }
  };

  return {
    async handshake() {
      server.foundTransport = undefined;
      if (server.config.transport === "sse") return legacy("sse");
      const known = server.config.protocol ?? options.protocol;
      if (known ? known === "modern" : await speaksModern(options, prepare)) return modern();
      return legacy("http").catch(async (error: unknown) => {
        const { code } = error as { code?: unknown };
        const isTooOld = code === UNSUPPORTED_VERSION || badRequestCode === UNSUPPORTED_VERSION;
        if (isTooOld && !server.config.protocol) return modern();
        if (typeof code !== "number" || code < 300) throw error;
        const { sseFallback } = server.config;
        const overSse = sseFallback && SSE_SIGNS.includes(code) ? await trySse() : undefined;
        if (overSse) return overSse;
        const advice = sseFallback
          ? " Check its URL."
          : ' Check its URL; an SSE server needs the transport "sse".';
        const hint = code === 404 || code === 405 ? advice : "";
        throw new Error(`it answered HTTP ${code}.${hint} ${errorMessage(error)}`);
      });
    },
    async close() {
      await Promise.race([
        transport?.terminateSession?.().catch(() => {}),
        sleep(GOODBYE_MS, undefined, { ref: false }),
      ]);
      await transport?.close();
    },
  };
}
