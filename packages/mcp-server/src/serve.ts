// The three ways to offer a session. The MCP SDK is large, so each loads it on first use.
import { SaddleryError } from "@saddlery/contracts";
import { checkOptions } from "./options.js";
import type {
  Connection,
  FetchHandler,
  FetchHandlerOptions,
  OpenSession,
  ServedSession,
  ServeOptions,
  Transport,
} from "./types.js";

/**
 * Serves one client over any transport, such as one end of an in-memory pair. If you pass a session rather than a
 * function that opens one, it is not closed when the connection ends.
 */
export async function serveTransport(
  session: ServedSession | OpenSession,
  transport: Transport,
  options: ServeOptions = {},
): Promise<Connection> {
  checkOptions(options);
  const { connect } = await import("./connection.js");
  return connect(session, transport, options);
}

/**
 * Serves the client on this process's stdin and stdout, until stdin ends. If you pass a session rather than a function
 * that opens one, it is not closed when the connection ends.
 */
export async function serveStdio(
  session: ServedSession | OpenSession,
  options: ServeOptions = {},
): Promise<Connection> {
  checkOptions(options);
  const { connectStdio } = await import("./stdio.js");
  return connectStdio(session, options);
}

/** Serves many clients over streamable HTTP, each with a session of its own from `open`. */
export function createFetchHandler(open: OpenSession, options: FetchHandlerOptions = {}): FetchHandler {
  if (typeof open !== "function")
    throw new SaddleryError(
      "usage",
      "createFetchHandler takes a function that opens a session, since clients must not share one.",
    );
  checkOptions(options);
  let loading: Promise<FetchHandler> | undefined;
  function load(): Promise<FetchHandler> {
    loading ??= import("./http/handler.js").then(({ httpHandler }) => httpHandler(open, options));
    return loading;
  }
  return {
    fetch: async (request) => (await load()).fetch(request),
    close: async () => (await load()).close(),
  };
}
