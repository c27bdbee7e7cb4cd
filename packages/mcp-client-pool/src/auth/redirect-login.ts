// A login in two steps, with the host's own page as its redirect URL.
import { randomUUID } from "node:crypto";
import { extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import type { PoolContext } from "../connection/connector.js";
import { sha256 } from "../hash.js";
import { isBlocked } from "../http/blocked.js";
import { plainFetch } from "../http/fetch.js";
import { type HostFetchOptions, withHostHeaders, withVetting } from "../http/host-fetch.js";
import type { PooledServer } from "../server/pooled-server.js";
import { dpopDemandIn } from "./dpop-choice.js";
import { LOGIN_REQUEST_MS } from "./login-fetch.js";
import { type LoginLocation, locateLogin } from "./logins.js";
import { createAttempt, joinScopes, loginPage } from "./oauth-attempt.js";
import type { Login } from "./oauth-flow.js";
import { savePendingLogin, takePendingLogin } from "./pending-logins.js";

const MAX_REDIRECTS = 5;

/** The prefix of each OAuth `state`. It identifies the server, so that one redirect page can serve all servers. */
const statePrefix = ({ server }: PooledServer): string => `${sha256(server.name).slice(0, 16)}-`;

const unknownLogin = (): SaddleryError =>
  new SaddleryError(
    "login-state-invalid",
    "This login was not begun for this user, has expired, or has been used. Begin a new one.",
  );

function locate({ server }: PooledServer, pool: PoolContext): LoginLocation {
  if (server.fault)
    throw new SaddleryError(server.fault.code, `The server "${server.name}": ${server.fault.message}.`);
  const location = locateLogin(server, pool);
  const { grant = "authorization_code" } = server.config.oauth ?? {};
  if (location && grant === "authorization_code") return location;
  throw new SaddleryError(
    "login-unsupported",
    `"${server.name}" has credentials in its config, so it takes no login by a person.`,
  );
}

/** Runs one step of a login. Its error names the server and omits `cause`, which could contain a secret. */
async function runStep<T>(
  { server, redactor }: PooledServer,
  pool: PoolContext,
  step: (options: HostFetchOptions) => Promise<T>,
): Promise<T> {
  try {
    return await step({ server, pool, redactor, signal: AbortSignal.timeout(LOGIN_REQUEST_MS) });
  } catch (error) {
    throw new SaddleryError(
      isBlocked(error) ? error.code : "login-failed",
      `The login to "${server.name}" failed: ${redactor.excerpt(errorMessage(error))}`,
    );
  }
}

/** The server's answer to a request without a token, whose headers may name its metadata and a scope. */
async function fetchChallenge(options: HostFetchOptions): Promise<Response> {
  const { url = "", transport, headers } = options.server.config;
  const send = withHostHeaders(withVetting(plainFetch, options), options);
  const request: RequestInit = {
    redirect: "manual",
    signal: options.signal,
    headers: {
      ...headers,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    ...(transport === "http" && {
      method: "POST",
      body: JSON.stringify({ jsonrpc: "2.0", id: "probe", method: "ping" }),
    }),
  };
  let target = new URL(url);
  for (let redirects = 0; ; redirects++) {
    const response = await send(target, request);
    await response.body?.cancel();
    const location = response.headers.get("location");
    const next = location === null ? undefined : new URL(location, target);
    if (next?.origin !== target.origin || redirects === MAX_REDIRECTS) return response;
    target = next;
  }
}

/** Returns the stored client, unless it was dynamically registered for redirect URLs other than this one. */
function reusableClient({ client }: Login, redirectUrl: string): Login["client"] {
  const isForOthers = client && "redirect_uris" in client && !client.redirect_uris.includes(redirectUrl);
  return isForOthers ? undefined : client;
}

/** Starts a login and stores it as pending. Returns the URL of the page to send the user to. */
export async function beginLogin(
  pooled: PooledServer,
  pool: PoolContext,
  redirectUrl: string,
): Promise<string> {
  const location = locate(pooled, pool);
  if (!URL.canParse(redirectUrl))
    throw new SaddleryError(
      "usage",
      "redirectUrl must be an absolute URL, such as https://example.com/callback.",
    );
  return runStep(pooled, pool, async (options) => {
    const challenge = await fetchChallenge(options);
    const { resourceMetadataUrl, scope: demanded } = extractWWWAuthenticateParams(challenge);
    const stored: Login = (await location.store.get(location.key)) ?? {};
    const login: Login = {
      client: reusableClient(stored, redirectUrl),
      scope: joinScopes([stored.scope, pooled.server.config.oauth?.scope || demanded]),
      // No listener ever has this port, so a later login on loopback registers a client of its own.
      port: 0,
    };
    const state = statePrefix(pooled) + randomUUID();
    const { attempt, authorize } = createAttempt(options, { login, state, redirectUrl });
    await authorize({ resourceMetadataUrl, forceReauthorization: true });
    const { authorizationUrl, verifier, discovery } = attempt;
    if (!authorizationUrl) throw new Error("it has no login page");
    const page = loginPage(authorizationUrl);
    const challengeDemand = dpopDemandIn(challenge);
    await savePendingLogin(location, state, { login, redirectUrl, verifier, discovery, challengeDemand });
    return page;
  });
}

/** Stores the tokens, and returns the server that they are for. Only the query of `callbackUrl` is read. */
export async function finishLogin(
  pooledServers: PooledServer[],
  pool: PoolContext,
  callbackUrl: string,
): Promise<PooledServer> {
  const query = new URLSearchParams(/\?([^#]*)/.exec(callbackUrl)?.[1]);
  const state = query.get("state") ?? "";
  const pooled = pooledServers.find((candidate) => state.startsWith(statePrefix(candidate)));
  if (!pooled) throw unknownLogin();
  const location = locate(pooled, pool);
  const pending = await runStep(pooled, pool, () => takePendingLogin(location, state));
  if (!pending) throw unknownLogin();
  await runStep(pooled, pool, async (options) => {
    const { attempt, exchange } = createAttempt(options, { ...pending, state });
    await exchange(query);
    await location.store.update(location.key, async () => attempt.login);
  });
  return pooled;
}
