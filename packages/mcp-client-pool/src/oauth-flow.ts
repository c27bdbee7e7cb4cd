import { randomUUID } from "node:crypto";
import {
  type AuthOptions,
  auth,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  IssuerMismatchError,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { abortable, SaddleryError } from "@saddlery/contracts";
import { parseBoundedJson } from "./bounded-json.js";
import { withDeadline } from "./deadline.js";
import { readBody } from "./http-body.js";
import type { Fetch } from "./http-fetch.js";
import { describeLimit, type LimitName, type Limits } from "./limits.js";
import type { LinkOptions } from "./link.js";
import { loginSecrets } from "./logins.js";
import { type Callback, callbackUrl, listenForCallback } from "./oauth-callback.js";
import { type Attempt, createProvider } from "./oauth-provider.js";
import type { TokenStore } from "./token-store.js";

const REQUEST_MS = 20_000;
const PERSON_MS = 5 * 60_000;

/** What the token store holds for a server. */
export type Login = {
  tokens?: StoredOAuthTokens;
  client?: StoredOAuthClientInformation;
  /** The callback port that the client was registered with. */
  port?: number;
  /** What was last asked for. */
  scope?: string;
};

interface LoginRequest extends LinkOptions {
  store: TokenStore;
  key: string;
  /** The token that the server has just refused. */
  refused: string | undefined;
  challenge: Response;
}

/**
 * Fetches metadata, registrations and tokens within the limits. The SDK takes some failed fetches for missing
 * metadata and goes on with defaults, so after one refusal every later fetch is refused too.
 */
function createLoginFetch(limits: Limits): Fetch {
  let refusal: SaddleryError | undefined;
  const refuse = (limit: LimitName): never => {
    refusal = new SaddleryError(
      "login-failed",
      `its login sent an answer over ${describeLimit(limits, limit)}`,
    );
    throw refusal;
  };
  return async (url, init) => {
    if (refusal) throw refusal;
    // A refresh is never cancelled halfway, since its token would be spent and the new one lost.
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) });
    if (!response.body) return response;
    const text = (await readBody(response, limits.maxLoginBytes)) ?? refuse("maxLoginBytes");
    const parsed = parseBoundedJson(text, limits);
    if (parsed.kind === "too-many-values") refuse("maxMessageValues");
    if (parsed.kind === "value" && parsed.isTooDeep) refuse("maxMessageDepth");
    return new Response(text, response);
  };
}

/** Gets a token that is newer than the refused one: from the store, by a refresh, or by a login. */
export async function logIn({
  server,
  pool,
  redactor,
  store,
  key,
  refused,
  challenge,
  onLogin,
  withPerson,
  signal,
}: LoginRequest): Promise<Login> {
  const { url: serverUrl = "", oauth = {} } = server.config;
  const needsPerson = (oauth.grant ?? "authorization_code") === "authorization_code";
  const isStepUp = challenge.status === 403;
  const { resourceMetadataUrl, scope: demanded } = extractWWWAuthenticateParams(challenge);
  const loginRequired = new SaddleryError(
    "login-required",
    `it needs a login (HTTP ${challenge.status}). Run "saddlery mcp login ${server.name}", or give it an Authorization header`,
  );
  const attempt: Attempt = { login: {}, state: randomUUID(), fetch: createLoginFetch(pool.limits) };
  const provider = createProvider(oauth, serverUrl, attempt);
  const run = (extra: Partial<AuthOptions>): Promise<string> =>
    auth(provider, {
      serverUrl,
      resourceMetadataUrl,
      scope: attempt.login.scope,
      fetchFn: attempt.fetch,
      ...extra,
    });
  const namesIssuer = (): Promise<boolean> =>
    discoverOAuthProtectedResourceMetadata(serverUrl, { resourceMetadataUrl }, attempt.fetch).then(
      () => true,
      () => resourceMetadataUrl !== undefined,
    );
  // An issuer's error may quote what it was sent.
  const learnSecrets = (): void => {
    for (const secret of loginSecrets(attempt.login)) redactor.add(secret);
  };
  let callback: Callback | undefined;

  const prepareCallback = async ({ login }: Attempt): Promise<void> => {
    const port = oauth.callbackPort ?? login.port ?? 0;
    if (onLogin) {
      const listening = await listenForCallback(port, attempt.state).catch((error: unknown) =>
        oauth.callbackPort ? Promise.reject(error) : listenForCallback(0, attempt.state),
      );
      callback = listening;
      // A client is registered for one port. If that is taken, and no refresh needs the client, register anew.
      if (listening.port !== login.port && !oauth.clientId && !login.tokens?.refresh_token)
        login.client = undefined;
      if (!login.client || login.port === undefined) login.port = listening.port;
    } else if (isStepUp || !login.tokens?.refresh_token) throw loginRequired;
    attempt.redirectUrl = callbackUrl(callback?.port ?? port);
  };

  try {
    await store.update(key, async (stored) => {
      attempt.login = { ...stored };
      const { login } = attempt;
      learnSecrets();
      // Another process may have renewed it while we waited for the lock.
      if (login.tokens && login.tokens.access_token !== refused) return login;
      const scopes = [isStepUp && (login.tokens?.scope ?? login.scope), demanded, oauth.scope].flatMap(
        (list) => (list ? list.split(" ") : []),
      );
      login.scope = [...new Set(scopes)].join(" ") || undefined;
      if (needsPerson) await prepareCallback(attempt);
      await run({ forceReauthorization: isStepUp }).catch(async (error: unknown) => {
        // Under protocol 2025-03-26 a server names no issuer, so there is none for its metadata to match.
        if (!(error instanceof IssuerMismatchError) || (await namesIssuer())) throw error;
        await run({ forceReauthorization: isStepUp, skipIssuerMetadataValidation: true });
      });
      return login;
    });
    if (!attempt.authorizationUrl) return attempt.login;
    if (!onLogin || !callback) throw loginRequired;
    // The host hands this address to the system, which would open a file or a program as readily as a page.
    if (!/^https?:$/.test(attempt.authorizationUrl.protocol))
      throw new SaddleryError("login-failed", "its login page is not an http or https address");

    const { answer } = callback;
    const opened = Promise.resolve(onLogin({ server: server.name, url: attempt.authorizationUrl.href }));
    const query = await withPerson(() =>
      abortable(Promise.race([answer, opened.then(() => answer)]), withDeadline(signal, PERSON_MS)),
    );
    const authorizationCode = query.get("code");
    if (!authorizationCode)
      throw new SaddleryError(
        "login-failed",
        `the login was refused (${query.get("error_description") ?? query.get("error")})`,
      );
    redactor.add(authorizationCode);
    await store.update(key, async () => {
      await run({ authorizationCode, iss: query.get("iss") ?? undefined });
      return attempt.login;
    });
    return attempt.login;
  } finally {
    learnSecrets();
    callback?.close();
  }
}
