import {
  type AuthOptions,
  auth,
  discoverOAuthProtectedResourceMetadata,
  IssuerMismatchError,
} from "@modelcontextprotocol/client";
import { SaddleryError } from "@saddlery/contracts";
import type { HostFetchOptions } from "../http/host-fetch.js";
import { createLoginFetch } from "./login-fetch.js";
import { loginSecrets } from "./logins.js";
import { type Attempt, createProvider } from "./oauth-provider.js";

/** The two legs of an OAuth flow, which may run in different processes. Both work on `attempt`. */
export interface AttemptRunner {
  attempt: Attempt;
  /** Gets tokens if no person is needed for that, and otherwise sets `attempt.authorizationUrl`. */
  authorize(options: { resourceMetadataUrl?: URL; forceReauthorization: boolean }): Promise<void>;
  /** Checks the `iss` in the redirect's query, and exchanges its authorization code for tokens. */
  exchange(query: URLSearchParams): Promise<void>;
}

/** Merges space-separated lists of scopes into one, without duplicates. */
export function joinScopes(lists: (string | undefined)[]): string | undefined {
  const scopes = lists.flatMap((list) => (list ? list.split(" ") : []));
  return [...new Set(scopes)].join(" ") || undefined;
}

/**
 * Returns the login page's address, and throws unless it is http or https. The host passes it to a browser or the
 * operating system, which would also open a file or run a program.
 */
export function loginPage(url: URL): string {
  if (/^https?:$/.test(url.protocol)) return url.href;
  throw new SaddleryError("login-failed", "its login page is not an http or https address");
}

export function createAttempt(options: HostFetchOptions, known: Omit<Attempt, "fetch">): AttemptRunner {
  const { server, redactor } = options;
  const { url: serverUrl = "", oauth = {} } = server.config;
  const { fetch: fetchFn, throwIfRefused } = createLoginFetch(options);
  const attempt: Attempt = { ...known, fetch: fetchFn };
  const provider = createProvider(oauth, serverUrl, attempt);

  // Register the login's secrets with the redactor, since an issuer's error may quote what it was sent.
  const learnSecrets = (): void => {
    for (const secret of loginSecrets(attempt.login)) redactor.add(secret);
  };
  async function run(extra: Partial<AuthOptions>): Promise<void> {
    learnSecrets();
    try {
      const outcome = await auth(provider, { serverUrl, scope: attempt.login.scope, fetchFn, ...extra });
      // If tokens were issued, keep them even if some fetch was blocked along the way.
      if (outcome !== "AUTHORIZED") throwIfRefused();
    } finally {
      learnSecrets();
    }
  }
  const namesIssuer = (resourceMetadataUrl: URL | undefined): Promise<boolean> =>
    discoverOAuthProtectedResourceMetadata(serverUrl, { resourceMetadataUrl }, fetchFn).then(
      () => true,
      () => resourceMetadataUrl !== undefined,
    );

  return {
    attempt,
    async authorize(request) {
      try {
        await run(request);
      } catch (error) {
        // Retry without validating the issuer if the server names none, as under protocol 2025-03-26. The authorization
        // server's metadata then has nothing to match.
        if (!(error instanceof IssuerMismatchError) || (await namesIssuer(request.resourceMetadataUrl)))
          throw error;
        await run({ ...request, skipIssuerMetadataValidation: true });
      }
    },
    async exchange(query) {
      const iss = query.get("iss") ?? undefined;
      const { authorizationServerMetadata, authorizationServerUrl } = attempt.discovery ?? {};
      // Check `iss` here, since the SDK does so only if it has metadata and the response has a code. The SDK does
      // refuse a missing `iss`.
      const isExpected = authorizationServerMetadata
        ? iss === authorizationServerMetadata.issuer
        : iss?.replace(/\/$/, "") === authorizationServerUrl?.replace(/\/$/, "");
      if (iss !== undefined && !isExpected)
        throw new SaddleryError("login-failed", "the answer to its login came from another issuer (iss)");
      const authorizationCode = query.get("code");
      if (!authorizationCode)
        throw new SaddleryError(
          "login-failed",
          `the login was refused (${query.get("error_description") ?? query.get("error")})`,
        );
      redactor.add(authorizationCode);
      await run({ authorizationCode, iss });
    },
  };
}
