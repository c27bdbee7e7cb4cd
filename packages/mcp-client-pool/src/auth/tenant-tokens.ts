// Keeps apart the logins of tenants that share one `TokenStore`. A login's key identifies only the server, so these
// wrappers hash the tenant's id into it.
import { SaddleryError, type Store } from "@saddlery/contracts";
import { storedRecord } from "@saddlery/workspace";
import { sha256 } from "../hash.js";
import type { TokenStore } from "./token-store.js";

function keyedByTenant(shared: TokenStore, tenant: () => Promise<string>): TokenStore {
  const ownKey = async (key: string): Promise<string> =>
    sha256(JSON.stringify([await tenant(), key])).slice(0, 40);
  return {
    name: shared.name,
    isSingleTenant: true,
    get: async (key) => shared.get(await ownKey(key)),
    update: async (key, change) => shared.update(await ownKey(key), change),
  };
}

/**
 * Wraps a shared token store for one tenant. The result sees only that tenant's logins: neither another tenant's, nor
 * those stored without a tenant.
 */
export function tenantTokenStore(shared: TokenStore, tenant: string): TokenStore {
  if (typeof tenant !== "string" || tenant === "")
    throw new SaddleryError("option-invalid", "tenantTokenStore needs the tenant's id, as a string.");
  return keyedByTenant(shared, async () => tenant);
}

/**
 * Returns the random tenant id kept in `store`, and creates it on first use. Folders and environment variables cannot
 * identify a tenant, since several may have the same ones.
 */
async function tenantIdIn(store: Store): Promise<string> {
  const record = storedRecord(store, "tenant", { isEntry: (value) => typeof value === "string" });
  const { id: known } = await record.read();
  if (known) return known;
  let id: string = crypto.randomUUID();
  await record.update((entries) => {
    // Another process may have come first.
    id = entries.id || id;
    return { ...entries, id };
  });
  return id;
}

/** The part of a shared store that belongs to the owner of `store`. */
export function tokensOfOwner(shared: TokenStore, store: Store): TokenStore {
  let id: string | undefined;
  return keyedByTenant(shared, async () => {
    id ??= await tenantIdIn(store);
    return id;
  });
}
