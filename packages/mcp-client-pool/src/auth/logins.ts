import { join } from "node:path";
import { abortable } from "@saddlery/contracts";
import { userFolders } from "@saddlery/workspace";
import type { ResolvedServer } from "../config/resolve.js";
import type { PoolContext } from "../connection/connector.js";
import { sha256 } from "../hash.js";
import type { Login } from "./oauth-flow.js";
import { fileTokenStore, readLoginFile, type TokenStore } from "./token-store.js";

const STORE_WAIT_MS = 1000;

/** Where a server's login is kept. */
export interface LoginLocation {
  store: TokenStore;
  key: string;
}

const defaultFolder = ({ workspace }: PoolContext): string => join(userFolders(workspace).state, "logins");

/** Undefined for a server that uses no stored login: a local one, or one with an Authorization header. */
export function locateLogin({ config }: ResolvedServer, pool: PoolContext): LoginLocation | undefined {
  const { transport, url = "", headers = {}, oauth } = config;
  const hasOwnHeader = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
  if (transport === "stdio" || hasOwnHeader) return undefined;
  return {
    store: pool.tokenStore ?? fileTokenStore(defaultFolder(pool)),
    key: sha256(JSON.stringify([url, oauth?.clientId])).slice(0, 40),
  };
}

/**
 * The result of looking up a server's stored login, with `login` absent if there is none. Undefined if the store failed
 * or was slow. Connecting then reads the store again, and reports any error.
 */
export type LoginLookup = { login?: Login } | undefined;

/**
 * Looks up a server's stored login. This is synchronous unless the pool has a `tokenStore`, so that a new pool's
 * `status()` can reflect the cache at once.
 */
export function lookUpLogin(server: ResolvedServer, pool: PoolContext): LoginLookup | Promise<LoginLookup> {
  const location = locateLogin(server, pool);
  if (!location) return {};
  if (pool.tokenStore) return askStore(location);
  try {
    return { login: readLoginFile(defaultFolder(pool), location.key) };
  } catch {
    return undefined;
  }
}

function askStore({ store, key }: LoginLocation): Promise<LoginLookup> {
  return ifPrompt(async () => ({ login: await store.get(key) }));
}

/**
 * Resolves with the result of `ask`, or with undefined if it fails or takes over `STORE_WAIT_MS`. The cache exists to
 * save time, so a slow store is not worth waiting for.
 */
export async function ifPrompt<T>(ask: () => Promise<T>): Promise<T | undefined> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), STORE_WAIT_MS);
  try {
    return await abortable(ask(), deadline.signal);
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

export function loginSecrets(login: Login | undefined): string[] {
  const { tokens, client, dpopKey } = login ?? {};
  const { d, p, q, dp, dq, qi } = dpopKey?.privateJwk ?? {};
  const secrets = [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret];
  return [...secrets, d, p, q, dp, dq, qi].filter(
    (secret): secret is string => typeof secret === "string" && secret !== "",
  );
}
