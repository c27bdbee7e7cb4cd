import {
  createPrivateKeyJwtAuth,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  requestJwtAuthorizationGrant,
} from "@modelcontextprotocol/client";
import type { McpOAuthConfig } from "@saddlery/contracts";
import type { Fetch } from "../http/fetch.js";
import { chooseDpop, type DpopDemand, dpopDemandOf } from "./dpop-choice.js";
import type { Login } from "./oauth-flow.js";

const JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer";

/** The state of one run of an OAuth flow. The SDK changes `login` in place. */
export interface Attempt {
  login: Login;
  state: string;
  redirectUrl?: string;
  authorizationUrl?: URL;
  /** The PKCE secret, and the issuer that was found. The first leg sets them for the second. */
  verifier?: string;
  discovery?: OAuthDiscoveryState;
  /** What the server's refusal said of DPoP. */
  challengeDemand?: DpopDemand;
  fetch: Fetch;
}

/** Adapts a server's OAuth config and an attempt's login to the SDK's `OAuthClientProvider`. */
export function createProvider(
  config: McpOAuthConfig,
  serverUrl: string,
  attempt: Attempt,
): OAuthClientProvider {
  const {
    clientId,
    clientSecret,
    scope,
    grant = "authorization_code",
    privateKey,
    signingAlgorithm = "RS256",
    identityProvider,
  } = config;

  const assertionFor = async (wanted: string | undefined): Promise<string> => {
    const { assertion = "" } = config;
    if (!identityProvider) return assertion;
    const { discovery } = attempt;
    const audience =
      discovery?.authorizationServerMetadata?.issuer ?? discovery?.authorizationServerUrl ?? "";
    const resource = discovery?.resourceMetadata?.resource ?? serverUrl;
    return (
      await requestJwtAuthorizationGrant({
        ...identityProvider,
        audience,
        resource,
        idToken: assertion,
        scope: wanted,
        fetchFn: attempt.fetch,
      })
    ).jwtAuthGrant;
  };

  return {
    sdkLogger: {},
    clientMetadataUrl: config.clientMetadataUrl,
    get redirectUrl() {
      return attempt.redirectUrl;
    },
    get clientMetadata() {
      return {
        client_name: "Saddlery",
        redirect_uris: attempt.redirectUrl ? [attempt.redirectUrl] : [],
        grant_types:
          grant === "authorization_code"
            ? [grant, "refresh_token"]
            : [grant === "jwt_bearer" ? JWT_BEARER : grant],
        scope,
      };
    },
    state: () => attempt.state,
    // A configured client stays bound to the first issuer that it met, so that its secret goes to no other.
    clientInformation: () =>
      clientId
        ? { client_id: clientId, client_secret: clientSecret, issuer: attempt.login.client?.issuer }
        : attempt.login.client,
    saveClientInformation(client) {
      attempt.login.client =
        client.client_id === clientId ? { client_id: clientId, issuer: client.issuer } : client;
    },
    dpop: () => chooseDpop(config, attempt),
    tokens() {
      const { tokens, dpopKey } = attempt.login;
      // Hide bound tokens if DPoP is no longer used. They cannot be refreshed without the key, so a new login is
      // needed.
      return dpopKey && dpopDemandOf(config, attempt) === "none" ? undefined : tokens;
    },
    saveTokens(tokens) {
      attempt.login.tokens = tokens;
    },
    invalidateCredentials(what) {
      if (what === "all" || what === "tokens") attempt.login.tokens = undefined;
      if ((what === "all" || what === "client") && !clientId) attempt.login.client = undefined;
    },
    redirectToAuthorization(url) {
      attempt.authorizationUrl = url;
    },
    codeVerifier: () => attempt.verifier ?? "",
    saveCodeVerifier(value) {
      attempt.verifier = value;
    },
    discoveryState: () => attempt.discovery,
    saveDiscoveryState(value) {
      attempt.discovery = value;
    },
    ...(privateKey &&
      clientId && {
        addClientAuthentication: createPrivateKeyJwtAuth({
          issuer: clientId,
          subject: clientId,
          privateKey,
          alg: signingAlgorithm,
        }),
      }),
    ...(grant !== "authorization_code" && {
      prepareTokenRequest: async (wanted) =>
        new URLSearchParams({
          ...(grant === "jwt_bearer"
            ? { grant_type: JWT_BEARER, assertion: await assertionFor(wanted) }
            : { grant_type: grant }),
          ...(wanted && { scope: wanted }),
        }),
    }),
  };
}
