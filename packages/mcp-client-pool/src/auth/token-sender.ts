import type { DpopSession } from "@modelcontextprotocol/client";
import { SaddleryError } from "@saddlery/contracts";
import type { Fetch } from "../http/fetch.js";
import type { Login } from "./oauth-flow.js";

/** Allows one retry to get the first DPoP nonce, and one more in case the server has changed it meanwhile. */
const MAX_NONCE_RETRIES = 2;

/** Sends requests with one access token, or with none. */
export interface TokenSender {
  accessToken: string | undefined;
  /** Whether each request carries a DPoP proof. */
  isBound: boolean;
  send(next: Fetch, target: string | URL, init: RequestInit | undefined): Promise<Response>;
}

function bearerSender(accessToken: string | undefined): TokenSender {
  return {
    accessToken,
    isBound: false,
    send(next, target, init) {
      const headers = new Headers(init?.headers);
      if (accessToken) headers.set("authorization", `Bearer ${accessToken}`);
      return next(target, { ...init, headers });
    },
  };
}

async function boundSender(accessToken: string, session: DpopSession): Promise<TokenSender> {
  const { isDpopNonceChallenge } = await import("@modelcontextprotocol/client");
  return {
    accessToken,
    isBound: true,
    async send(next, target, init) {
      for (let retries = 0; ; retries++) {
        const headers = new Headers(init?.headers);
        headers.set("authorization", `DPoP ${accessToken}`);
        headers.set(
          "dpop",
          await session.buildProof({ htm: init?.method ?? "GET", htu: target, accessToken }),
        );
        const response = await next(target, { ...init, headers });
        session.observeNonce(response, target);
        if (!isDpopNonceChallenge(response)) return response;
        // The request was refused before it ran. The token is not at fault, so a new one would not help.
        await response.body?.cancel();
        if (retries === MAX_NONCE_RETRIES)
          throw new SaddleryError("login-failed", "it keeps asking for another DPoP nonce");
      }
    },
  };
}

/**
 * Creates a sender that uses DPoP only if the token's type is DPoP. Having a key is not enough, since an issuer may
 * return a bearer token although it was offered one.
 */
export async function createTokenSender(login: Login | undefined): Promise<TokenSender> {
  const { tokens, dpopKey } = login ?? {};
  if (!dpopKey || tokens?.token_type?.toLowerCase() !== "dpop") return bearerSender(tokens?.access_token);
  const { openDpopKey } = await import("./dpop-key.js");
  const session = await openDpopKey(dpopKey);
  return session ? boundSender(tokens.access_token, session) : bearerSender(tokens.access_token);
}
