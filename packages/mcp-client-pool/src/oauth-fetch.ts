import { join } from "node:path";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { userFolders } from "@saddlery/workspace";
import { sha256 } from "./hash.js";
import type { Fetch } from "./http-fetch.js";
import type { LinkOptions } from "./link.js";
import type { Login } from "./oauth-flow.js";
import { fileTokenStore } from "./token-store.js";

/** A login, a step up in scope, and no more: a server that is never content must not loop us. */
const MAX_LOGINS = 2;

function isChallenge({ status, headers }: Response): boolean {
  return (
    status === 401 || (status === 403 && /insufficient_scope/.test(headers.get("www-authenticate") ?? ""))
  );
}

/**
 * Wraps a fetch so that it sends the stored token, and renews it when the server refuses. Doing this below
 * the transports gives both SDKs one flow, and lets the refresh run under the store's lock.
 */
export function createAuthenticator(options: LinkOptions): (next: Fetch) => Fetch {
  const { server, pool, onSecret } = options;
  const { url = "", headers = {}, oauth } = server.config;
  if (Object.keys(headers).some((name) => name.toLowerCase() === "authorization")) return (next) => next;

  const store = pool.tokenStore ?? fileTokenStore(join(userFolders(pool.workspace).state, "logins"));
  const key = sha256(JSON.stringify([url, oauth?.clientId])).slice(0, 40);
  const { origin } = new URL(url);
  const tokenOf = (login: Login | undefined): string | undefined => {
    for (const secret of [
      login?.tokens?.access_token,
      login?.tokens?.refresh_token,
      login?.client?.client_secret,
    ])
      if (secret) onSecret(secret);
    return login?.tokens?.access_token;
  };
  let token: Promise<string | undefined> | undefined;

  const renew = async (refused: string | undefined, challenge: Response): Promise<string | undefined> => {
    try {
      const { logIn } = await import("./oauth-flow.js");
      return tokenOf(await logIn({ ...options, store, key, refused, challenge }));
    } catch (error) {
      token = undefined;
      throw error instanceof SaddleryError
        ? error
        : new SaddleryError("login-failed", `the login failed: ${errorMessage(error)}`);
    }
  };

  return (next) => async (target, init) => {
    if (new URL(target).origin !== origin) return next(target, init);
    for (let logins = 0; ; logins++) {
      token ??= store.get(key).then(tokenOf);
      const used = token;
      const bearer = await used;
      const sent = new Headers(init?.headers);
      if (bearer) sent.set("authorization", `Bearer ${bearer}`);
      const response = await next(target, { ...init, headers: sent });
      if (!isChallenge(response) || init?.method === "DELETE") return response;
      await response.body?.cancel();
      if (logins === MAX_LOGINS)
        throw new SaddleryError("login-failed", `it still answers HTTP ${response.status} after a login`);
      // Of the calls that were refused together, the first renews and the others wait for it.
      if (token === used) token = renew(bearer, response);
    }
  };
}
