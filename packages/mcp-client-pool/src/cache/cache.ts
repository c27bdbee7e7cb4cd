import type { LoginLookup } from "../auth/logins.js";
import type { Login } from "../auth/oauth-flow.js";
import type { ResolvedServer } from "../config/resolve.js";
import type { PoolContext } from "../connection/connector.js";
import type { Listing } from "../listing/listing.js";
import type { CachedListing } from "./cache-entry.js";
import { fileCache } from "./file-cache.js";
import { storeCache } from "./store-cache.js";

/** What the cache holds for one server. A listing is good only for the login that it was fetched with. */
export interface ListingCache {
  /**
   * Looks up the stored login, and fetches what the next `read` needs. Never rejects. Synchronous for a file cache,
   * unless the login comes from a `tokenStore`.
   */
  prepare(): LoginLookup | Promise<LoginLookup>;
  /** An entry that is damaged, or passes a limit, is a miss. */
  read(login: Login | undefined): CachedListing | undefined;
  write(login: Login | undefined, listing: Listing): void;
  remove(login: Login | undefined): void;
  /** For a cache that writes in the background: why its last write failed. */
  fault?(): string | undefined;
  /** For a cache that writes in the background: resolves when that is done. Never rejects. */
  settled?(): Promise<void>;
}

/** The cache in `cacheDir`, or else in the workspace's store. With neither there is none. */
export function listingCache(server: ResolvedServer, pool: PoolContext): ListingCache | undefined {
  const { cacheDir, workspace } = pool;
  if (cacheDir !== undefined) return fileCache(cacheDir, server, pool);
  return workspace.store && storeCache(workspace.store, server, pool);
}
