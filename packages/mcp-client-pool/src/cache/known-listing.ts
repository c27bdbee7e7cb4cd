import { errorMessage } from "@saddlery/contracts";
import type { LoginLookup } from "../auth/logins.js";
import type { Login } from "../auth/oauth-flow.js";
import type { ResolvedServer } from "../config/resolve.js";
import type { PoolContext } from "../connection/connector.js";
import type { Listing } from "../listing/listing.js";
import { type ListingCache, listingCache } from "./cache.js";

/** What is known of one server's tools and protocol, from the server or from the cache. */
export interface KnownListing {
  current(): Listing | undefined;
  /** Whether the server must be asked: there is no listing, or only an old one from the cache. */
  needsFetch(): boolean;
  /** The protocol that the server used last time. */
  protocol(): Listing["protocol"] | undefined;
  /** Why the cache could not be written. */
  cacheFault(): string | undefined;
  /** Resolves once the cache is written. Never rejects. */
  settled(): Promise<void>;
  /**
   * Loads the listing from the cache, if it has a usable one. Returns a promise, which never rejects, only if the
   * lookup is asynchronous.
   */
  restore(): Promise<void> | undefined;
  /** Records the listing that the server sent for this login. Returns true if it differs from the previous one. */
  update(listing: Listing, login: Login | undefined): boolean;
  /**
   * Removes the cache entry after a failed start. This pool still offers the known tools, but a later pool asks the
   * server again.
   */
  invalidate(login: Login | undefined): void;
}

function cacheFor(server: ResolvedServer, pool: PoolContext): ListingCache | undefined {
  if (server.fault) return undefined;
  // Do not cache: the host's `headers` function may identify any user, so we cannot tell whose listing this is.
  if (pool.headers && server.config.transport !== "stdio") return undefined;
  return listingCache(server, pool);
}

/** Serializes a listing for comparison. Omits `ttlMs`, which a server may count down while nothing else changes. */
const contentOf = ({ ttlMs: _ttlMs, ...listing }: Listing): string => JSON.stringify(listing);

/**
 * Keeps the previous list of skills while the new listing has none. A stale list is safe, since each read of a
 * skill is verified.
 */
function withLastSkills(next: Listing, last: Listing | undefined): Listing {
  const lacksSkills = next.awaitsSkills || next.lostSkills;
  if (!lacksSkills || !last?.skills || last.awaitsSkills) return next;
  const { awaitsSkills: _awaitsSkills, skills: _skills, ...rest } = next;
  return { ...rest, skills: last.skills };
}

export function createKnownListing(server: ResolvedServer, pool: PoolContext): KnownListing {
  const cache = cacheFor(server, pool);
  let listing: Listing | undefined;
  let isStale = false;
  let protocol: Listing["protocol"] | undefined;
  let cacheFault: string | undefined;

  function changeCache(change: () => void): void {
    try {
      change();
    } catch (error) {
      cacheFault = errorMessage(error);
    }
  }

  /** A remote server may offer each user other tools, so only the listing of the stored login is taken. */
  function readCache(lookup: LoginLookup): void {
    // The server itself may have answered while the token store was asked.
    if (listing) return;
    const cached = lookup && cache?.read(lookup.login);
    protocol = cached?.listing.protocol;
    if (!cached || !(cached.isFresh || pool.staleWhileRevalidate)) return;
    listing = cached.listing;
    isStale = !cached.isFresh;
  }

  return {
    current: () => listing,
    needsFetch: () => !listing || isStale,
    protocol: () => protocol,
    cacheFault: () => cacheFault ?? cache?.fault?.(),
    settled: async () => cache?.settled?.(),
    restore() {
      const lookup = cache?.prepare();
      if (lookup instanceof Promise) return lookup.then(readCache);
      readCache(lookup);
      return undefined;
    },
    update(given, login) {
      const next = withLastSkills(given, listing);
      const isNew = !listing || contentOf(next) !== contentOf(listing);
      if (isNew) listing = next;
      isStale = false;
      protocol = next.protocol;
      if (!given.awaitsSkills) changeCache(() => cache?.write(login, next));
      return isNew;
    },
    invalidate(login) {
      protocol = undefined;
      changeCache(() => cache?.remove(login));
    },
  };
}
