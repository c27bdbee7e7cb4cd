import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { readText, writeAtomically } from "@saddlery/workspace";
import { lookUpLogin } from "../auth/logins.js";
import type { Login } from "../auth/oauth-flow.js";
import type { ResolvedServer } from "../config/resolve.js";
import type { PoolContext } from "../connection/connector.js";
import type { ListingCache } from "./cache.js";
import { DAY_MS, entryKey, fromEntry, keyOf, parseCached, toEntry } from "./cache-entry.js";

/** Keeps a file for each login of a server, and one for no login. */
export function fileCache(folder: string, server: ResolvedServer, pool: PoolContext): ListingCache {
  const { cacheMaxAgeMs = DAY_MS, limits } = pool;
  const key = keyOf(server, pool);
  // The listing is stored as JSON inside a JSON string. Allow extra room for that second round of escaping.
  const maxBytes = 2 * (limits.maxToolListBytes + limits.maxSkillListBytes) + 4 * limits.maxInstructionsBytes;
  const pathOf = (login: Login | undefined): string => join(folder, `${entryKey(key, login)}.json`);

  /** Deletes this server's expired cache files. File names depend on the access token, so each renewal orphans one. */
  const removeExpired = (): void => {
    const oldest = Date.now() - Math.max(cacheMaxAgeMs, DAY_MS);
    for (const name of readdirSync(folder).filter((file) => file.startsWith(`${key}-`))) {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats && stats.mtimeMs < oldest) rmSync(path, { force: true });
    }
  };

  return {
    prepare: () => lookUpLogin(server, pool),
    read(login) {
      try {
        const entry = parseCached(readText(pathOf(login), { maxBytes }) ?? "", limits);
        return fromEntry(server, login, entry, pool);
      } catch {
        return undefined;
      }
    },
    write(login, listing) {
      writeAtomically(pathOf(login), JSON.stringify(toEntry(server, login, listing)), { mode: 0o600 });
      if (login) removeExpired();
    },
    remove: (login) => rmSync(pathOf(login), { force: true }),
  };
}
