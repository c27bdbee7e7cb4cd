import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "@saddlery/workspace";
import { sha256 } from "./hash.js";
import type { Listing } from "./listing.js";
import type { ResolvedServer } from "./resolve.js";
import type { PoolOptions } from "./types.js";

const VERSION = 1;
const DAY_MS = 24 * 60 * 60 * 1000;
/** JSON never holds a raw control character, so this cannot be mistaken for content. */
const MARK = "\u0001";

/** One server's file in the cache. */
export interface CacheEntry {
  read(): { listing: Listing; isFresh: boolean } | undefined;
  write(listing: Listing): void;
  remove(): void;
}

/**
 * A server may echo a secret in a description. The file then holds only the secret's index, which the
 * same config fills in again.
 */
function storedForms(server: ResolvedServer): string[] {
  return server
    .secrets()
    .filter((secret) => secret.length >= 4 && !/^\d{1,5}$/.test(secret))
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .sort((a, b) => b.length - a.length);
}

export function cacheEntry(
  server: ResolvedServer,
  { cacheDir, cacheMaxAgeMs = DAY_MS, roots, onElicit }: PoolOptions,
): CacheEntry | undefined {
  if (cacheDir === undefined) return undefined;
  // Servers offer other tools to a client that has roots or can be asked.
  const path = join(
    cacheDir,
    `${sha256(JSON.stringify([server.identity, roots, Boolean(onElicit)])).slice(0, 40)}.json`,
  );
  return {
    read() {
      try {
        const { version, savedAt, checksum, listing } = JSON.parse(readFileSync(path, "utf8"));
        if (version !== VERSION || checksum !== sha256(listing)) return undefined;
        const pieces: string[] = listing.split(MARK);
        const forms = pieces.length > 1 ? storedForms(server) : [];
        const text = pieces.map((piece, index) => (index % 2 === 0 ? piece : forms[Number(piece)])).join("");
        return { listing: JSON.parse(text), isFresh: Date.now() - savedAt < cacheMaxAgeMs };
      } catch {
        return undefined;
      }
    },
    write(listing) {
      const text = storedForms(server).reduce(
        (json, form, index) => json.replaceAll(form, `${MARK}${index}${MARK}`),
        JSON.stringify(listing),
      );
      writeAtomically(
        path,
        JSON.stringify({ version: VERSION, savedAt: Date.now(), checksum: sha256(text), listing: text }),
        { mode: 0o600 },
      );
    },
    remove: () => rmSync(path, { force: true }),
  };
}
