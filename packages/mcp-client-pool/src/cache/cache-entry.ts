// The form in which a listing is cached, in a file or in a store.
import { compareText, isRecord } from "@saddlery/contracts";
import { loginSecrets } from "../auth/logins.js";
import type { Login } from "../auth/oauth-flow.js";
import { baseEnvironment, type ResolvedServer } from "../config/resolve.js";
import { parseBoundedJson } from "../connection/bounded-json.js";
import type { PoolContext } from "../connection/connector.js";
import { sha256 } from "../hash.js";
import type { Limits } from "../limits.js";
import { isListing, type Listing } from "../listing/listing.js";

const VERSION = 4;
/**
 * Older cache formats. Both lack skills, and version 2 lacks the tools' visibility. Such an entry is read, but
 * always counts as stale.
 */
const OLDER_VERSIONS: unknown[] = [2, 3];
export const DAY_MS: number = 24 * 60 * 60 * 1000;
/**
 * Delimits a secret's placeholder in a cached listing. JSON never contains a raw control character, so this cannot be
 * mistaken for content.
 */
const MARK = "\u0001";
/** The variables that tell a local server whose files, and so whose logins, to use. */
const USER_FOLDERS = /^(HOME|USERPROFILE|APPDATA|LOCALAPPDATA|XDG_\w+_HOME)$/i;

export type CacheEntry = { version: number; savedAt: number; checksum: string; listing: string };

/** A listing from the cache. One that is not fresh still tells which protocol to try first. */
export interface CachedListing {
  listing: Listing;
  isFresh: boolean;
}

/**
 * Lists the server's secrets as they appear inside JSON. A server may echo a secret in a description, and the cache
 * entry then stores the secret's index in this list instead. The order must therefore depend only on the secrets.
 */
function storedForms(server: ResolvedServer, login: Login | undefined): string[] {
  return [...new Set([...server.secrets(), ...loginSecrets(login)])]
    .filter((secret) => secret.length >= 4 && !/^\d{1,5}$/.test(secret))
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .sort((a, b) => b.length - a.length || compareText(a, b));
}

/**
 * Hashes a cached listing. If it has placeholders, the hash covers the secrets too, so that the placeholders are never
 * filled from a different list of secrets.
 */
function checksumOf(text: string, forms: () => string[]): string {
  return sha256(text.includes(MARK) ? text + JSON.stringify(forms()) : text);
}

/**
 * The cache key of a server. It covers everything that can change its listing except the login, which `entryKey`
 * adds.
 */
export function keyOf(
  server: ResolvedServer,
  { roots, elicitation, workspace, limits }: PoolContext,
): string {
  const environment = server.config.transport === "stdio" ? baseEnvironment(workspace) : {};
  const folders = Object.entries(environment)
    .filter(([name]) => USER_FOLDERS.test(name))
    .sort(([a], [b]) => compareText(a, b));
  // Servers offer different tools to a client that has roots or supports elicitation. The key includes `cwd` because a
  // root may be relative to it.
  const abilities = [
    roots && [workspace.cwd, roots],
    elicitation.includes("url") ? elicitation : elicitation.length > 0,
  ];
  return sha256(JSON.stringify([server.identity, folders, abilities, limits])).slice(0, 40);
}

/** The key of one login's listing, given the server's. */
export function entryKey(serverKey: string, login: Login | undefined): string {
  const token = login?.tokens?.access_token;
  return token ? `${serverKey}-${sha256(token).slice(0, 40)}` : serverKey;
}

/** Undefined for text that is not JSON, or passes a limit. */
export function parseCached(text: string, limits: Limits): unknown {
  const parsed = parseBoundedJson(text, limits);
  return parsed.kind === "value" && !parsed.isTooDeep ? parsed.value : undefined;
}

export function toEntry(server: ResolvedServer, login: Login | undefined, listing: Listing): CacheEntry {
  const forms = storedForms(server, login);
  const text = forms.reduce(
    (json, form, index) => json.replaceAll(form, `${MARK}${index}${MARK}`),
    JSON.stringify(listing),
  );
  return { version: VERSION, savedAt: Date.now(), checksum: checksumOf(text, () => forms), listing: text };
}

/** Undefined for an entry that is damaged, or passes a limit. */
export function fromEntry(
  server: ResolvedServer,
  login: Login | undefined,
  entry: unknown,
  { limits, cacheMaxAgeMs = DAY_MS }: PoolContext,
): CachedListing | undefined {
  if (!isRecord(entry) || typeof entry.listing !== "string") return undefined;
  if (entry.version !== VERSION && !OLDER_VERSIONS.includes(entry.version)) return undefined;
  if (entry.checksum !== checksumOf(entry.listing, () => storedForms(server, login))) return undefined;
  const pieces = entry.listing.split(MARK);
  const forms = pieces.length > 1 ? storedForms(server, login) : [];
  const text = pieces.map((piece, index) => (index % 2 === 0 ? piece : forms[Number(piece)])).join("");
  const listing = parseCached(text, limits);
  if (!isListing(listing, limits)) return undefined;
  // The clock of the machine that saved it may be ahead of ours.
  const age = Math.max(0, Date.now() - Number(entry.savedAt));
  const maxAge = Math.min(cacheMaxAgeMs, listing.ttlMs ?? cacheMaxAgeMs);
  return { listing, isFresh: entry.version === VERSION && age < maxAge };
}
