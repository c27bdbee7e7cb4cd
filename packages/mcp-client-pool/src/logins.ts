import { join } from "node:path";
import { abortable } from "@saddlery/contracts";
import { userFolders } from "@saddlery/workspace";
import { sha256 } from "./hash.js";
import type { Surroundings } from "./link.js";
import type { Login } from "./oauth-flow.js";
import type { ResolvedServer } from "./resolve.js";
import { fileTokenStore, type TokenStore } from "./token-store.js";

const STORE_WAIT_MS = 1000;

/** Where a server's login is kept. */
export interface LoginLocation {
  store: TokenStore;
  key: string;
}

/** Undefined for a server that uses no stored login: a local one, or one with an Authorization header. */
export function locateLogin({ config }: ResolvedServer, pool: Surroundings): LoginLocation | undefined {
  const { transport, url = "", headers = {}, oauth } = config;
  const hasOwnHeader = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
  if (transport === "stdio" || hasOwnHeader) return undefined;
  return {
    store: pool.tokenStore ?? fileTokenStore(join(userFolders(pool.workspace).state, "logins")),
    key: sha256(JSON.stringify([url, oauth?.clientId])).slice(0, 40),
  };
}

/** What the store holds, or undefined if it fails or is slow. Connecting asks it again, and reports that. */
export async function readLogin({ store, key }: LoginLocation): Promise<{ login?: Login } | undefined> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), STORE_WAIT_MS);
  try {
    return { login: await abortable(store.get(key), deadline.signal) };
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

export function loginSecrets(login: Login | undefined): string[] {
  const { tokens, client } = login ?? {};
  const secrets = [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret];
  return secrets.filter((secret): secret is string => typeof secret === "string" && secret !== "");
}
