// Decides whether a login's tokens are bound to a key (DPoP). The MCP server's support decides this, not the issuer's:
// many issuers bind a token on request, and a server that knows only bearer tokens would then refuse it.
import type { DpopSession } from "@modelcontextprotocol/client";
import { type McpOAuthConfig, SaddleryError } from "@saddlery/contracts";
import { createDpopKey, DPOP_ALGORITHMS, type DpopAlgorithm, openDpopKey } from "./dpop-key.js";
import type { Attempt } from "./oauth-provider.js";

/** What a server has said of DPoP. */
export type DpopDemand = "required" | "offered" | "none";

/** Reads the server's DPoP support from a response's `WWW-Authenticate` schemes. Undefined if they do not show it. */
export function dpopDemandIn({ status, headers }: Response): DpopDemand | undefined {
  // Blank out quoted values first, since they may contain commas and the name of a scheme.
  const parts = (headers.get("www-authenticate") ?? "").replace(/"(?:[^"\\]|\\.)*"?/g, '""').split(",");
  const schemes = parts.map((part) => /^\s*(\w+)(?:\s|$)/.exec(part)?.[1]?.toLowerCase());
  if (schemes.includes("dpop")) return schemes.includes("bearer") ? "offered" : "required";
  // Only a 401 shows that DPoP is not wanted. A 403 asks for a wider scope, so the server has accepted the kind of
  // token.
  return schemes.includes("bearer") && status === 401 ? "none" : undefined;
}

/** The config wins over what the server's metadata and its refusal say. */
export function dpopDemandOf({ dpop }: McpOAuthConfig, attempt: Attempt): DpopDemand {
  if (typeof dpop === "boolean") return dpop ? "required" : "none";
  const { discovery, challengeDemand, login } = attempt;
  const resource = discovery?.resourceMetadata;
  if (resource?.dpop_bound_access_tokens_required || challengeDemand === "required") return "required";
  if (algorithmsIn(resource).length > 0) return "offered";
  return challengeDemand ?? (login.dpopKey ? "offered" : "none");
}

/** The signing algorithms that we, the issuer and the server all support. A party that lists none accepts all. */
function sharedAlgorithms({ discovery }: Attempt): DpopAlgorithm[] {
  const lists = [discovery?.authorizationServerMetadata, discovery?.resourceMetadata].map(algorithmsIn);
  return DPOP_ALGORITHMS.filter((alg) => lists.every((list) => list.length === 0 || list.includes(alg)));
}

function algorithmsIn(metadata: Record<string, unknown> | undefined): unknown[] {
  const listed = metadata?.dpop_signing_alg_values_supported;
  return Array.isArray(listed) ? listed : [];
}

function isWorthBinding(demand: DpopDemand, attempt: Attempt): boolean {
  if (demand !== "offered") return demand === "required";
  const { login, discovery } = attempt;
  // Keep an existing login as it is: bound if it has a key, and bearer otherwise.
  if (login.tokens) return login.dpopKey !== undefined;
  return (
    algorithmsIn(discovery?.authorizationServerMetadata).length > 0 && sharedAlgorithms(attempt).length > 0
  );
}

/**
 * Returns the DPoP session that signs the next token request, or undefined to ask for a bearer token. Sets or clears
 * `attempt.login.dpopKey` to match.
 */
export async function chooseDpop(config: McpOAuthConfig, attempt: Attempt): Promise<DpopSession | undefined> {
  const { login } = attempt;
  if (!isWorthBinding(dpopDemandOf(config, attempt), attempt)) {
    login.dpopKey = undefined;
    return undefined;
  }
  const algorithms = sharedAlgorithms(attempt);
  const { dpopKey } = login;
  // A refresh token may be bound to the key too, so the key lasts as long as the login.
  const kept = dpopKey && algorithms.includes(dpopKey.alg) ? await openDpopKey(dpopKey) : undefined;
  if (kept) return kept;
  const [alg] = algorithms;
  if (!alg)
    throw new SaddleryError("login-failed", `it needs DPoP, and takes none of ${DPOP_ALGORITHMS.join(", ")}`);
  login.dpopKey = await createDpopKey(alg);
  return openDpopKey(login.dpopKey);
}
