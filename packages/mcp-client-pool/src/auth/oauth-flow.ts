import { randomUUID } from "node:crypto";
import {
  extractWWWAuthenticateParams,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { abortable, SaddleryError } from "@saddlery/contracts";
import type { ConnectorOptions } from "../connection/connector.js";
import { withDeadline } from "../deadline.js";
import { dpopDemandIn } from "./dpop-choice.js";
import type { DpopKey } from "./dpop-key.js";
import { createAttempt, joinScopes, loginPage } from "./oauth-attempt.js";
import { type Callback, callbackUrl, listenForCallback } from "./oauth-callback.js";
import type { Attempt } from "./oauth-provider.js";
import type { TokenStore } from "./token-store.js";

const PERSON_MS = 5 * 60_000;

/** What the token store holds for a server. */
export type Login = {
  tokens?: StoredOAuthTokens;
  client?: StoredOAuthClientInformation;
  /** The key that the tokens were asked for with, if DPoP is used. */
  dpopKey?: DpopKey;
  /** The callback port that the client was registered with. */
  port?: number;
  /** The callback host that the client was registered with, if not the usual one. */
  host?: string;
  /** What was last asked for. */
  scope?: string;
};

interface LoginRequest extends ConnectorOptions {
  store: TokenStore;
  key: string;
  /** The token that the server has just refused. */
  refused: string | undefined;
  challenge: Response;
}

/** Gets a token that is newer than the refused one: from the store, by a refresh, or by a login. */
export async function logIn(request: LoginRequest): Promise<Login> {
  const { server, store, key, refused, challenge, onLogin, whileAskingUser, signal } = request;
  const { oauth = {} } = server.config;
  const needsPerson = (oauth.grant ?? "authorization_code") === "authorization_code";
  const isStepUp = challenge.status === 403;
  const { resourceMetadataUrl, scope: demanded } = extractWWWAuthenticateParams(challenge);
  // `saddlery mcp login` stores logins in files, so suggest it only if the pool reads them from files too.
  const howToLogIn = store.name === "files" ? `Run "saddlery mcp login ${server.name}"` : "Log in to it";
  const loginRequired = new SaddleryError(
    "login-required",
    `it needs a login (HTTP ${challenge.status}). ${howToLogIn}, or give it an Authorization header`,
  );
  const { attempt, authorize, exchange } = createAttempt(request, {
    login: {},
    state: randomUUID(),
    challengeDemand: dpopDemandIn(challenge),
  });
  let callback: Callback | undefined;

  const prepareCallback = async ({ login }: Attempt): Promise<void> => {
    const port = oauth.callbackPort ?? login.port ?? 0;
    if (onLogin) {
      const listening = await listenForCallback(port, attempt.state).catch((error: unknown) =>
        oauth.callbackPort ? Promise.reject(error) : listenForCallback(0, attempt.state),
      );
      callback = listening;
      // A client is registered for one callback port. If we got another port, register again, unless a refresh
      // token still needs the old client.
      if (listening.port !== login.port && !oauth.clientId && !login.tokens?.refresh_token)
        login.client = undefined;
      if (!login.client || login.port === undefined) login.port = listening.port;
    } else if (!login.tokens?.refresh_token) throw loginRequired;
    if (oauth.clientId || !login.client) login.host = oauth.callbackHost;
    attempt.redirectUrl = callbackUrl(callback?.port ?? port, login.host);
  };

  try {
    let lacksScope = false;
    await store.update(key, async (stored) => {
      attempt.login = { ...stored };
      const { login } = attempt;
      // Another process may have renewed it while we waited for the lock.
      if (login.tokens && login.tokens.access_token !== refused) return login;
      const granted = isStepUp ? (login.tokens?.scope ?? login.scope) : undefined;
      // A configured scope overrides the one that the server demands. A step-up (HTTP 403) asks for both, plus what was
      // already granted.
      login.scope = joinScopes(isStepUp ? [granted, demanded, oauth.scope] : [oauth.scope || demanded]);
      // The wider scope needs the user, and there is no `onLogin` to ask them. Store the scope, so that a later
      // `beginLogin` in any process requests it.
      lacksScope = isStepUp && needsPerson && !onLogin;
      if (lacksScope) return login;
      if (needsPerson) await prepareCallback(attempt);
      await authorize({ resourceMetadataUrl, forceReauthorization: isStepUp });
      return login;
    });
    if (lacksScope) throw loginRequired;
    if (!attempt.authorizationUrl) return attempt.login;
    if (!onLogin || !callback) throw loginRequired;

    const { answer } = callback;
    const opened = Promise.resolve(
      onLogin({ server: server.name, url: loginPage(attempt.authorizationUrl) }),
    );
    const query = await whileAskingUser(() =>
      abortable(Promise.race([answer, opened.then(() => answer)]), withDeadline(signal, PERSON_MS)),
    );
    await store.update(key, async () => {
      await exchange(query);
      return attempt.login;
    });
    return attempt.login;
  } finally {
    callback?.close();
  }
}
