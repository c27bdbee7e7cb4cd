import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

/** A handler in the style of `fetch`. */
export type FetchHandler = (request: Request) => Promise<Response>;

export const newToken = (): string => randomBytes(24).toString("base64url");

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Returns an error response if a request lacks the token or comes from another site, and otherwise undefined. */
export function refusalOf(
  request: Request,
  token: string,
  hostnames: readonly string[] = ["127.0.0.1", "localhost", "[::1]"],
): Response | undefined {
  const url = new URL(request.url);
  const host = request.headers.get("host") ?? url.host;
  const origin = request.headers.get("origin");
  // Check the Host header to block DNS rebinding, and Origin to block requests from other sites.
  if (
    !hostnames.includes(host.replace(/:\d+$/, "")) ||
    (origin !== null && origin.replace(/^https?:\/\//, "") !== host)
  ) {
    return new Response("This server answers only its own pages.", { status: 403 });
  }
  const given =
    request.headers.get("authorization")?.replace(/^Bearer /, "") ??
    (request.method === "GET" ? url.searchParams.get("token") : "") ??
    "";
  return timingSafeEqual(digest(given), digest(token))
    ? undefined
    : new Response("Use the address and token that were printed at the start.", { status: 401 });
}

/** A server on loopback. */
export interface LocalServer {
  origin: string;
  token: string;
  close(): void;
}

/** Serves a handler on 127.0.0.1, only to requests that carry the token and come from no other site. */
export async function serveLocally(
  handler: FetchHandler,
  options: { port?: number; token?: string } = {},
): Promise<LocalServer> {
  const { port = 0, token = newToken() } = options;
  const { serve } = await import("@hono/node-server");
  const server = serve({
    hostname: "127.0.0.1",
    port,
    overrideGlobalObjects: false,
    fetch: (request) => refusalOf(request, token) ?? handler(request),
  }) as Server;
  await once(server, "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    close: () => server.close().closeAllConnections(),
  };
}
