// Finds the session that an HTTP request belongs to, or opens one.
import { randomUUID } from "node:crypto";
import {
  DEFAULT_MAX_REQUEST_BODY_SIZE,
  INTERNAL_ERROR,
  isInitializeRequest,
  isLegacyRequest,
  PARSE_ERROR,
  readRequestBody,
} from "@modelcontextprotocol/server";
import { type Approvals, createApprovals } from "../approvals/approvals.js";
import { type ClientState, createClientState, reportError } from "../server.js";
import type { Caller, FetchHandler, FetchHandlerOptions, OpenSession } from "../types.js";
import { callerOf } from "./caller.js";
import { type Endpoint, statefulEndpoint, statelessEndpoint } from "./endpoints.js";
import { errorResponse } from "./response.js";
import { createHttpSessions } from "./sessions.js";

/** The codes that the MCP SDKs give these failures. */
const SERVER_ERROR = -32000;
const SESSION_NOT_FOUND = -32001;

/** The key includes the client's id from `identify`, so that another client cannot use the session id. */
const keyOfSession = (sessionId: string, id: string | undefined): string =>
  JSON.stringify(["session", id, sessionId]);

const keyOfCaller = ({ id, name, version }: Caller): string => JSON.stringify(["caller", id, name, version]);

function noRoom(): Response {
  return errorResponse(503, SERVER_ERROR, "All sessions are in use (maxSessions). Try again later.");
}

async function readBody(request: Request, maxBytes: number): Promise<{ body: unknown } | Response> {
  if (request.method !== "POST") return { body: undefined };
  try {
    const read = await readRequestBody(request, maxBytes);
    if (!read.tooLarge) return { body: JSON.parse(read.text) };
    return errorResponse(413, SERVER_ERROR, `The request is over ${maxBytes} bytes (maxRequestBytes).`);
  } catch {
    return errorResponse(400, PARSE_ERROR, "The request's body is not JSON.");
  }
}

export function httpHandler(open: OpenSession, options: FetchHandlerOptions): FetchHandler {
  const { identify, maxRequestBytes = DEFAULT_MAX_REQUEST_BODY_SIZE } = options;
  const sessions = createHttpSessions(options);
  /**
   * Approval tickets shared by all single-request sessions, since the answer to a question arrives in a new request.
   */
  const transientApprovals = createApprovals();
  let isClosed = false;

  async function openEndpoint(
    caller: Caller,
    create: (client: ClientState) => Endpoint | Promise<Endpoint>,
    approvals?: Approvals,
  ): Promise<Endpoint> {
    const session = await open(caller);
    try {
      const endpoint = await create(createClientState(session, options, approvals));
      return { fetch: endpoint.fetch, close: () => endpoint.close().finally(() => session.close?.()) };
    } catch (error) {
      await session?.close?.();
      throw error;
    }
  }

  async function startSession(request: Request, body: unknown, caller: Caller): Promise<Response> {
    const sessionId = randomUUID();
    const key = keyOfSession(sessionId, caller.id);
    const create = (client: ClientState): Promise<Endpoint> => statefulEndpoint(client, sessionId);
    const isAdded = sessions.add(key, () => openEndpoint(caller, create));
    if (!isAdded) return noRoom();
    const response = await sessions.fetch(key, request, body);
    if (!response.ok) await sessions.end(key);
    return response;
  }

  async function inSession(request: Request, body: unknown, key: string): Promise<Response> {
    if (!sessions.has(key))
      return errorResponse(404, SESSION_NOT_FOUND, "Session not found. Send initialize to start a new one.");
    const response = await sessions.fetch(key, request, body);
    if (request.method === "DELETE" && response.ok) await sessions.end(key);
    return response;
  }

  async function withoutSessionId(request: Request, body: unknown, caller: Caller): Promise<Response> {
    if (request.method !== "POST") {
      const response = errorResponse(405, SERVER_ERROR, "Without a session id, only POST is allowed.");
      response.headers.set("allow", "POST");
      return response;
    }
    const isTransient = caller.id === undefined;
    const key = isTransient ? randomUUID() : keyOfCaller(caller);
    const openOne = (): Promise<Endpoint> =>
      openEndpoint(caller, statelessEndpoint, isTransient ? transientApprovals : undefined);
    if (!sessions.has(key)) {
      const isAdded = sessions.add(key, openOne, { isTransient });
      if (!isAdded) return noRoom();
    }
    return sessions.fetch(key, request, body);
  }

  async function route(request: Request): Promise<Response> {
    const id = await identify?.(request);
    const read = await readBody(request, maxRequestBytes);
    if (read instanceof Response) return read;
    const { body } = read;
    const isLegacy = await isLegacyRequest(request, body);
    // Nothing is awaited between this check and adding a session, so no session can open after `close()`.
    if (isClosed) return errorResponse(503, SERVER_ERROR, "This server is closed.");
    const caller = { ...callerOf(body), ...(id !== undefined && { id }) };
    const sessionId = request.headers.get("mcp-session-id");
    if (isLegacy && isInitializeRequest(body)) return startSession(request, body, caller);
    if (isLegacy && sessionId) return inSession(request, body, keyOfSession(sessionId, id));
    return withoutSessionId(request, body, caller);
  }

  return {
    fetch: (request) =>
      route(request).catch((error: unknown) => {
        // This is how `identify` refuses a request.
        if (error instanceof Response) return error;
        reportError(options, error);
        return errorResponse(500, INTERNAL_ERROR, "Internal server error");
      }),
    close() {
      isClosed = true;
      return sessions.endAll();
    },
  };
}
